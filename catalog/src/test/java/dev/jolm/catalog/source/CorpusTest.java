package dev.jolm.catalog.source;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.edit.GraphInvariants;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Published operators, and the catalogs that opm rendered from them. */
@Tag("reference")
class CorpusTest {
    private final Path corpus = folder("JOLM_CORPUS");

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private static Path folder(String variable) {
        return Path.of(requireNonNull(System.getenv(variable), variable + " is not set"));
    }

    @Test
    void theBundleOfEveryPackageThatUpstreamInstallsIsReadable() {
        List<JsonNode> installed =
                Yaml.read(folder("JOLM_REFERENCE_DATA").resolve("reference/upstream-sweep.jsonl")).stream()
                        .map(YamlDocument::json)
                        .filter(result -> result.path("installed").asBoolean())
                        .toList();

        assertThat(installed).hasSizeGreaterThan(200).allSatisfy(result -> {
            String name = result.path("csv").asText();
            assertThat(BundleManifestReader.read(bundleOf(result.path("package").asText(), name), name)
                            .csv()
                            .name())
                    .isEqualTo(name);
        });
    }

    private Path bundleOf(String packageName, String csv) {
        Pattern naming = Pattern.compile("(?m)^ {1,4}name: ['\"]?" + Pattern.quote(csv) + "['\"]?\\s*$");
        return new BundleDirectoryScanner(
                        PathWithDisplayName.of(corpus.resolve("operators").resolve(packageName)))
                .bundles().stream()
                        .filter(bundle -> bundle.resolve("manifests").isDirectory())
                        .sorted(Comparator.comparing(bundle -> !csv.endsWith(bundle.fileName())))
                        .filter(bundle -> bundle.resolve("manifests").children().stream()
                                .anyMatch(file ->
                                        naming.matcher(file.peek(1 << 24)).find()))
                        .findFirst()
                        .orElseThrow()
                        .path();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "aws-neuron-operator",
                "cat-facts-operator",
                "kepler-operator",
                "koku-metrics-operator",
                "patterns-operator",
                "trident-operator"
            })
    void bundlesGetThePropertiesThatOpmGaveThem(String name) {
        CatalogLoadResult published = read("catalog/" + name);
        Map<String, Bundle> rendered =
                read("operators/" + name).catalog().find(name).orElseThrow().bundles();

        assertThat(published.problems()).isEmpty();
        assertThat(published.catalog().find(name).orElseThrow().bundles().values())
                .filteredOn(bundle -> rendered.containsKey(bundle.name()))
                .isNotEmpty()
                .allSatisfy(bundle -> {
                    assertThat(rendered.get(bundle.name()).properties()).hasSameElementsAs(bundle.properties());
                    assertThat(rendered.get(bundle.name()).needs()).isEqualTo(bundle.needs());
                });
    }

    @Test
    void everyPublishedPackageCanBeCutAtEachOfItsVersions() {
        Collection<CatalogPackage> packages =
                read("catalog").strict().catalog().packages().values();

        assertThat(packages).hasSizeGreaterThan(10).allSatisfy(found -> {
            for (Bundle bundle : found.bundles().values()) {
                for (String operator : List.of(">=", "<=", "=", found.bundles().size() > 1 ? "!=" : "=")) {
                    GraphInvariants.checkCut(
                            GraphInvariants.fragments(found), VersionPin.parse(operator + bundle.version()));
                }
            }
        });
    }

    private CatalogLoadResult read(String path) {
        return LocalCatalogLoader.read(
                List.of(corpus.resolve(path)), LocalCatalogLoader.Options.DEFAULT, spool, step -> {});
    }
}
