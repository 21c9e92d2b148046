package dev.jolm.client.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.client.catalog.PackageSearchIndex.Query;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class PackageSearchIndexTest {
    private static final PackageSearchIndex OFFERS = new PackageSearchIndex(
            List.of(
                    offer(
                            "backup",
                            "hub",
                            "{description: '# Backup\n\n\nSaves **Kafka** topics, see [docs](https://example.com).\n\n\nMore.', annotations: {categories: Storage}}"),
                    offer(
                            "kafka-exporter",
                            "hub",
                            "{provider: {name: Acme}, annotations: {categories: 'Monitoring, streaming', capabilities: auto pilot}}"),
                    offer(
                            "kafka-operator",
                            "own",
                            "{provider: {name: Acme}, annotations: {categories: Streaming, capabilities: Basic Install}}"),
                    offer(
                            "strimzi",
                            "hub",
                            "{keywords: [kafka], annotations: {categories: Streaming, capabilities: Deep Insights}}"),
                    offer(
                            "cloudpg",
                            "hub",
                            "{customresourcedefinitions: {owned: [{name: a.b, kind: PostgresCluster}]}}")),
            List.of());

    @Test
    void namesRankAboveKeywordsAndThoseAboveSummaries() {
        assertThat(names(Query.of("KAFKA"))).containsExactly("kafka-operator", "kafka-exporter", "strimzi", "backup");
    }

    @Test
    void everyWordMustMatchIfOnlyInPart() {
        assertThat(names(Query.of("kaf acme export"))).containsExactly("kafka-exporter");
        assertThat(names(Query.of("gresclu"))).containsExactly("cloudpg");
        assertThat(names(Query.of(" "))).isSorted().hasSize(5);
    }

    @Test
    void aFacetCountsWhatTheOtherFacetsLeave() {
        Query query = Query.of("")
                .with(SearchFacet.CATEGORY, List.of("streaming", "Gone"))
                .with(SearchFacet.CATALOG, List.of("hub"));
        Function<SearchFacet, List<String>> counts = facet -> OFFERS.search(query).facets().get(facet).stream()
                .map(count -> count.value() + " " + count.count() + (count.selected() ? "*" : ""))
                .toList();

        assertThat(names(query)).containsExactly("kafka-exporter", "strimzi");
        assertThat(counts.apply(SearchFacet.CATEGORY))
                .containsExactly("streaming 2*", "Monitoring 1", "Storage 1", "Gone 0*");
        assertThat(counts.apply(SearchFacet.CATALOG)).containsExactly("olm/hub 2*", "olm/own 1");
        assertThat(counts.apply(SearchFacet.CAPABILITY)).containsExactly("Deep Insights 1", "Auto Pilot 1");
    }

    @Test
    void aSlipGetsASuggestionThatFindsSomething() {
        assertThat(OFFERS.search(Query.of("kafak acme")).suggestion()).isEqualTo("kafka acme");
        assertThat(OFFERS.search(Query.of("zzzzzz")).suggestion()).isEmpty();
        assertThat(OFFERS.nearest("strimsi")).contains("strimzi");
        assertThat(OFFERS.nearest("postgres")).contains("cloudpg");
    }

    @Test
    void aSummaryIsTheFirstParagraphWithoutMarkup() {
        assertThat(OFFERS.all().get(0).summary()).isEqualTo("Saves Kafka topics, see docs.");
    }

    private static List<String> names(Query query) {
        return OFFERS.search(query).hits().stream().map(PackageSummary::name).toList();
    }

    private static PackageSummary offer(String name, String catalog, String head) {
        ObjectNode status = Json.object().put("catalogSource", catalog).put("catalogSourceNamespace", "olm");
        status.putArray("channels").addObject().put("name", "stable").set("currentCSVDesc", Yaml.object(head));
        return PackageSummary.of(PackageManifest.of(
                        PackageManifest.TYPE.newObject("olm", name).set("status", status)))
                .orElseThrow();
    }
}
