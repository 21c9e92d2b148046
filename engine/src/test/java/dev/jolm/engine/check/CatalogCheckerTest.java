package dev.jolm.engine.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogCheckerTest {
    @TempDir
    Path temp;

    Widgets widgets;

    @BeforeEach
    void write() {
        widgets = Widgets.in(temp.resolve("widget"));
    }

    @Test
    void findsNothingInASoundPackage() {
        assertThat(widgets.check("1.34")).isEqualTo(new CheckReport(List.of(), 2, 0, 0, 0));
    }

    @Test
    void findsNothingButAdviceInTheExamples() {
        CheckReport report = Widgets.check(Path.of("../examples/catalog"), "1.34");

        assertThat(report.bundles()).isPositive();
        assertThat(report.findings()).allMatch(finding -> finding.level() == FindingSeverity.NOTE);
    }

    @Test
    void aBundleAloneMayReplaceOneThatWasNotGiven() {
        assertThat(Widgets.check(widgets.newer(), "").findings()).isEmpty();
    }

    @Test
    void tellsOfAllMistakesAtOnceThoughTheFirstMakesTheBundleUnusable() {
        widgets.change(Widgets.CSV, "kind: Widget\n", "kind: Gadget\n")
                .change(Widgets.CSV, "1.20.0", "soon")
                .change(Widgets.CSV, "strategy: deployment", "strategy: x");

        assertThat(Widgets.ids(widgets.check("")))
                .contains("owned-crd-missing", "min-kube-version-invalid", "install-strategy")
                .doesNotContain("unusable");
    }

    @Test
    void aSemicolonInAQuotedValueDoesNotStartTheFix() {
        widgets.change(Widgets.CSV, "strategy: deployment", "strategy: a; b");

        assertThat(widgets.check("").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(CheckRule.INSTALL_STRATEGY);
            assertThat(finding.cause()).isEqualTo("spec.install.strategy is \"a; b\"");
            assertThat(finding.fix()).startsWith("set it to deployment");
            assertThat(Widgets.read(widgets.newer().resolve(Widgets.CSV)).lines())
                    .element(finding.location().line() - 1)
                    .asString()
                    .contains("strategy: a; b");
        });
    }

    @Test
    void refusesAnUpgradeThatDropsTheStoredVersion() {
        widgets.change(Widgets.CRD, "name: v1", "name: v2")
                .change(Widgets.CSV, "version: v1\n", "version: v2\n")
                .change(Widgets.CSV, "example.com/v1", "example.com/v2");

        assertThat(widgets.check("").findings()).singleElement().satisfies(finding -> {
            assertThat(finding.rule()).isEqualTo(CheckRule.CRD_UPGRADE_REFUSED);
            assertThat(finding.cause()).contains("widget.v1.0.0", "drops v1");
            assertThat(finding.location().file()).endsWith("1.1.0/manifests/crd.yaml");
        });
    }

    @Test
    void readsFilesWithABomCrlfAndAnchorsAndKeepsTheirLines() {
        widgets.change(Widgets.CSV, "matchLabels: {", "matchLabels: &pods {")
                .change(Widgets.CSV, "labels: {app: widget}", "labels: *pods")
                .change(Widgets.CSV, "1.20.0", "v1.20");
        for (String file : List.of(Widgets.CSV, Widgets.CRD, Widgets.ANNOTATIONS)) {
            Path path = widgets.newer().resolve(file);
            Widgets.write(path, "\uFEFF" + Widgets.read(path).replace("\n", "\r\n"));
        }

        assertThat(widgets.check("").findings())
                .singleElement()
                .satisfies(finding ->
                        assertThat(Widgets.lineAt(finding.location())).contains("v1.20"));
    }

    @Test
    void silencesIdsEverywhereOnRequest() {
        widgets.change(Widgets.CSV, "1.20.0", "soon");

        assertThat(Widgets.check(
                        temp,
                        new CatalogChecker.Settings(
                                Optional.empty(), Set.of(CheckRule.MIN_KUBE_VERSION_INVALID), FindingSeverity.NOTE)))
                .isEqualTo(new CheckReport(List.of(), 2, 0, 1, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {Widgets.CSV, Widgets.ANNOTATIONS})
    void aBundleSilencesIdsForItselfAlone(String file) {
        String indent = file.equals(Widgets.CSV) ? "    " : "  ";
        widgets.change(
                        file,
                        "annotations:\n",
                        "annotations:\n" + indent
                                + "jolm.dev/check-ignore: min-kube-version-too-high, replaces-absent, crd-upgrade-refused\n")
                .change(Widgets.CSV, "replaces: widget.v1.0.0", "replaces: widget.v1.0.1")
                .change(Widgets.CRD, "red, green", "red");

        CheckReport report = widgets.check("1.19");

        assertThat(report.silenced()).isEqualTo(3);
        assertThat(report.findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.location().file()).contains("1.0.0"));
    }

    @Test
    void checksTheManifestsThatACatalogCarriesAndTheRequirementsOfTheRest() {
        widgets.change(Widgets.CSV, "1.20.0", "v1.20");
        String objects = Stream.of(Widgets.CSV, Widgets.CRD)
                .map(file -> Base64.getEncoder()
                        .encodeToString(
                                Widgets.read(widgets.newer().resolve(file)).getBytes(UTF_8)))
                .map(data -> "{type: olm.bundle.object, value: {data: " + data + "}}")
                .collect(joining(", "));
        Path catalog = temp.resolve("catalog/all.yaml");
        Widgets.write(catalog, """
                --- {schema: olm.package, name: widget, defaultChannel: stable}
                --- {schema: olm.channel, package: widget, name: stable, entries: [{name: widget.v1.0.0}, {name: widget.v1.1.0, replaces: widget.v1.0.0}]}
                --- {schema: olm.bundle, package: widget, name: widget.v1.0.0, image: example.com/w:1, properties: [%s, {type: olm.constraint, value: {cel: {rule: '('}}}]}
                --- {schema: olm.bundle, package: widget, name: widget.v1.1.0, properties: [%s, %s]}
                """.formatted(own("1.0.0"), own("1.1.0"), objects));

        CheckReport report = Widgets.check(catalog.getParent(), "");

        assertThat(report.findings())
                .extracting(finding ->
                        finding.rule().id() + ":" + finding.location().line())
                .containsExactly("dependency-invalid:3", "upstream-min-kube-version:4");
        assertThat(report.unopened()).isEqualTo(1);
    }

    @Test
    void survivesAnyValueInAnyPlace() {
        JsonNode csv = Yaml.read(widgets.newer().resolve(Widgets.CSV)).get(0).json();
        JsonNode crd = Yaml.read(widgets.newer().resolve(Widgets.CRD)).get(0).json();
        List<JsonNode> odd = Stream.of("null", "7", "\"(\"", "[null]", "[7]", "{\"a\": []}")
                .map(Json::parse)
                .toList();
        var random = new Random(5);
        for (int round = 0; round < 300; round++) {
            boolean inCsv = random.nextBoolean();
            JsonNode changed = (inCsv ? csv : crd).deepCopy();
            List<ObjectNode> mappings =
                    mappings(changed).filter(mapping -> !mapping.isEmpty()).toList();
            ObjectNode target = mappings.get(random.nextInt(mappings.size()));
            target.set(
                    target.propertyStream()
                            .toList()
                            .get(random.nextInt(target.size()))
                            .getKey(),
                    odd.get(random.nextInt(odd.size())));
            Widgets.write(widgets.newer().resolve(Widgets.CSV), (inCsv ? changed : csv).toString());
            Widgets.write(widgets.newer().resolve(Widgets.CRD), (inCsv ? crd : changed).toString());

            assertThat(widgets.check("1.34").findings())
                    .extracting(CheckFinding::cause)
                    .as(changed.toString())
                    .noneMatch(cause -> cause.isBlank() || cause.contains("Exception"));
        }
    }

    private static Stream<ObjectNode> mappings(JsonNode node) {
        return Stream.concat(
                node instanceof ObjectNode mapping ? Stream.of(mapping) : Stream.empty(),
                node.valueStream().flatMap(CatalogCheckerTest::mappings));
    }

    private static String own(String version) {
        return "{type: olm.package, value: {packageName: widget, version: " + version + "}}";
    }
}
