package dev.jolm.manager.packages.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.api.packages.CsvDescription;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Icon;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.manager.source.MemoryBudgetedLoader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RenderedPackageManifestsTest {
    private static final Icon GIF = new Icon("R0lGODlhAQABAA==", "image/gif");
    private static final ObjectNode CSV = Yaml.object("""
            kind: ClusterServiceVersion
            metadata:
              labels: {operatorframework.io/arch.arm64: supported, catalog: own}
              annotations: {categories: Database, alm-examples: "[]", certified: false}
            spec:
              displayName: App
              description: Does things.
              provider: Example Inc
              keywords: not a list
              icon: [{base64data: "PGh0bWw+", mediatype: image/png}]
              relatedImages: [{image: related}]
              customresourcedefinitions:
                owned: [{name: apps.example.com, version: v1, kind: App, specDescriptors: [{path: size}]}]
              install: {spec: {deployments: [{spec: {template: {spec: {containers: [{image: main}, {image: related}]}}}}]}}
            """);

    @Test
    void aCsvAndItsMetadataShowTheSame() {
        CsvDescription whole = head(new Bundle.Details(List.of(CSV), null, List.of()));
        var images = List.of(new CsvSpec.RelatedImage("", "related"), new CsvSpec.RelatedImage("", "main"));

        assertThat(head(new Bundle.Details(List.of(), CsvMetadata.of(CSV), images)))
                .isEqualTo(whole);
        assertThat(whole.relatedImages()).containsExactly("related", "main");
        assertThat(whole.provider().name()).isEqualTo("Example Inc");
        assertThat(whole.annotations()).containsEntry("certified", "false");
        assertThat(whole.keywords()).isEmpty();
        assertThat(Json.tree(whole).at("/customresourcedefinitions/owned/0"))
                .isEqualTo(Yaml.object("{name: apps.example.com, version: v1, kind: App}"));
    }

    @Test
    void aHeadWithNeitherShowsWhatTheCatalogKnows() {
        CsvDescription bare = head(Bundle.Details.NONE);

        assertThat(List.of(bare.displayName(), bare.version(), bare.description()))
                .containsExactly("app", "1.10.0", "The package's own.");
        assertThat(bare.ownedApis())
                .extracting(CsvDescription.Api::gvk)
                .containsExactly(new Gvk("example.com", "v1", "App"));
    }

    @Test
    void entriesComeHighestFirstAndAChannelWithoutAHeadIsDropped() {
        PackageManifest.Status status = PackageManifestContent.of(found(Bundle.Details.NONE))
                .orElseThrow()
                .status();

        assertThat(status.defaultChannel()).isEqualTo("stable");
        assertThat(status.channels()).singleElement().satisfies(channel -> {
            assertThat(channel.deprecation().message()).isEqualTo("Move on.");
            assertThat(channel.entries())
                    .extracting(PackageManifest.Entry::version)
                    .containsExactly("1.10.0", "1.9.0");
        });
    }

    @Test
    void anIconThatIsNoImageGivesWayToThePackages() {
        assertThat(PackageManifestContent.of(found(new Bundle.Details(List.of(CSV), null, List.of())))
                        .orElseThrow()
                        .icon())
                .contains(GIF);
    }

    @Test
    void aRenderedCatalogStaysReadableUntilItsLastHolderLetsGo(@TempDir Path scratch) {
        var budget = new MemoryBudget("olm", 100 << 20, 2);
        RenderedPackageManifests rendered = render(CSV, budget, scratch);
        var snapshot = new PackageManifestCache.Snapshot();
        snapshot.add("team", CatalogSource.of(CatalogSource.TYPE.newObject("olm", "hub")), rendered.retain(), budget);
        rendered.release();
        CachedPackageManifest offered = snapshot.packages().get(0);

        assertThat(offered.labels())
                .containsEntry("catalog", "own")
                .containsKeys("operatorframework.io/os.linux", "operatorframework.io/arch.arm64")
                .doesNotContainKey("operatorframework.io/arch.amd64");
        assertThat(offered.manifest(false).toString()).contains("alm-examples", "entries");
        assertThat(offered.manifest(true).toString())
                .contains("Database", "Does things.")
                .doesNotContain("alm-examples", "entries");
        snapshot.close();
        assertThatThrownBy(() -> Json.MAPPER.writeValueAsBytes(offered.manifest(false)))
                .isInstanceOf(IOException.class);
        assertThat(budget.contentBytesByNamespace()).isEmpty();
    }

    @Test
    void aManifestIsWrittenWholeWhenNoMemoryIsFree(@TempDir Path scratch) throws IOException {
        var budget = new MemoryBudget("olm", 100 << 20, 2);
        ObjectNode large = CSV.deepCopy();
        String text = "a\uD83D\uDE00\"".repeat(100_000);
        large.withObjectProperty("spec").put("description", text);
        try (var snapshot = new PackageManifestCache.Snapshot()) {
            snapshot.add(
                    "team",
                    CatalogSource.of(CatalogSource.TYPE.newObject("olm", "hub")),
                    render(large, budget, scratch),
                    budget);
            budget.track(
                    "olm",
                    this,
                    budget.contentCapacity() - budget.contentBytesByNamespace().get("olm"));

            JsonNode written = Json.MAPPER.readTree(
                    Json.MAPPER.writeValueAsBytes(snapshot.packages().get(0).manifest(false)));

            assertThat(written.at("/status/catalogSource").asText()).isEqualTo("hub");
            assertThat(written.at("/status/channels/0/currentCSVDesc/description")
                            .asText())
                    .isEqualTo(text);
        }
    }

    @Test
    void renderingStaysWithinTheMemoryBudget(@TempDir Path scratch) {
        var budget = new MemoryBudget("olm", 10 << 20, 2);
        ObjectNode large = CSV.deepCopy();
        large.withObjectProperty("spec").put("description", "x".repeat(2 << 20));

        assertThatThrownBy(() -> render(large, budget, scratch)).isInstanceOf(MemoryBudgetException.class);
        assertThat(budget.parseBytes()).isZero();
    }

    private static RenderedPackageManifests render(ObjectNode csv, MemoryBudget budget, Path scratch) {
        return RenderedPackageManifests.render(
                new ObjectKey("olm", "hub"),
                Catalog.of(List.of(found(new Bundle.Details(List.of(csv), null, List.of())))),
                scratch,
                new MemoryBudgetedLoader(budget, scratch, Clock.systemUTC()),
                () -> {});
    }

    private static CsvDescription head(Bundle.Details details) {
        return PackageManifestContent.of(found(details))
                .orElseThrow()
                .status()
                .channels()
                .get(0)
                .currentCSVDesc();
    }

    private static CatalogPackage found(Bundle.Details details) {
        List<BundleProperty> provides = List.of(BundleProperty.provides(new Gvk("example.com", "v1", "App")));
        Map<String, Bundle> bundles = new HashMap<>();
        List<Channel.Entry> entries = new ArrayList<>();
        for (String version : List.of("1.0.0", "1.9.0", "1.10.0")) {
            List<BundleProperty> properties = entries.isEmpty()
                    ? List.of(new BundleProperty(BundleProperty.DEPRECATED, Json.object()))
                    : provides;
            bundles.put(
                    version,
                    new Bundle(version, "app", Version.parse(version), "", properties, null, "", () -> details));
            entries.add(new Channel.Entry(
                    version,
                    entries.isEmpty() ? "" : entries.get(entries.size() - 1).name(),
                    List.of(),
                    ""));
        }
        var channels = new TreeMap<>(Map.of(
                "broken", new Channel("broken", List.of(), ""), "stable", new Channel("stable", entries, "Move on.")));
        return new CatalogPackage(
                "app", "broken", channels, bundles, "", () -> new CatalogPackage.Display("The package's own.", GIF));
    }
}
