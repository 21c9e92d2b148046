package dev.jolm.catalog.bundle;

import static dev.jolm.catalog.Fixtures.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.Json;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.Fixtures;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogBundleBuilderTest {
    @TempDir
    Path tree;

    @AutoClose
    final DiskSpool spool = DiskSpool.temporary();

    private final List<CatalogProblem> warnings = new ArrayList<>();

    private BundleWithChannels render(Path bundle, String image) {
        return new CatalogBundleBuilder(spool).render(PathWithDisplayName.of(bundle), image, warnings::add);
    }

    @Test
    void unquotedVersionsKeepTheirDigits() {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0");
        write(bundle.resolve("manifests/csv.yaml"), """
                kind: ClusterServiceVersion
                metadata:
                  name: a.v1
                  labels: {app.kubernetes.io/version: 1.20}
                  annotations: {olm.properties: '[{"type": "minVersion", "value": 4.0}]'}
                spec: {version: 1.0.0}
                """);
        write(bundle.resolve("metadata/properties.yaml"), """
                properties:
                - {type: olm.maxOpenShiftVersion, value: 4.10}
                - {type: platform, value: {versions: [4.9, 4.20], weight: 1.50}}
                """);

        Bundle rendered = render(bundle, "").bundle();

        assertThat(Fixtures.properties(rendered))
                .contains(
                        "olm.maxOpenShiftVersion 4.10", "minVersion 4.0", "platform {versions:[4.9,4.20],weight:1.5}");
        assertThat(BundleManifestReader.read(bundle, "a").csv().labels())
                .containsEntry("app.kubernetes.io/version", "1.20");
    }

    @Test
    void derivesEveryKindOfProperty() {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0");
        write(bundle.resolve("manifests/crd.yaml"), Fixtures.crd("Box"));
        write(bundle.resolve("manifests/csv.yaml"), """
                kind: ClusterServiceVersion
                metadata:
                  name: a.v1
                  annotations: {olm.properties: '[{"type": "colour", "value": "red"}]'}
                spec:
                  version: v1.10
                  customresourcedefinitions:
                    required: [{name: lids.other.io, kind: Lid, version: v1}]
                  apiservicedefinitions:
                    owned: [{group: api.io, kind: Scale, version: v3}]
                """);
        write(bundle.resolve("metadata/needs.yml"), """
                dependencies:
                - {type: olm.package, value: {packageName: b, version: '>=1.0.0'}}
                - {type: olm.gvk, value: {group: other.io, kind: Lid, version: v1}}
                - {type: olm.label, value: {label: fast}}
                - {type: olm.constraint, value: {cel: {rule: 'true'}}}
                """);
        write(bundle.resolve("metadata/properties.yaml"), "properties: [{type: size, value: 3}]");

        assertThat(Fixtures.properties(render(bundle, "").bundle()))
                .containsExactly(
                        "colour red",
                        "olm.constraint {cel:{rule:true}}",
                        "olm.gvk {group:api.io,kind:Scale,version:v3}",
                        "olm.gvk {group:example.com,kind:Box,version:v1}",
                        "olm.gvk {group:example.com,kind:Box,version:v2}",
                        "olm.gvk.required {group:other.io,kind:Lid,version:v1}",
                        "olm.label.required {label:fast}",
                        "olm.package {packageName:a,version:1.10.0}",
                        "olm.package.required {packageName:b,versionRange:>=1.0.0}",
                        "size 3");
    }

    @Test
    void aPublishedBundleHasMetadataAndImagesInPlaceOfManifests() {
        Path bundle = Fixtures.bundle(
                tree,
                "a",
                "1.0.0",
                "displayName: A",
                "relatedImages: [{name: main, image: 'r.io/main:1'}, {name: odd, image: REPLACE_ME}]",
                "install: {spec: {deployments: [{spec: {template: {spec: {containers: [{image: 'r.io/main:1'}], initContainers: [{image: r.io/init}]}}}}]}}");

        Bundle.Details details =
                render(bundle, "r.io/bundle:1").bundle().details().get();

        assertThat(details.objects()).isEmpty();
        assertThat(details.csvMetadata()).isEqualTo(Json.object().put("displayName", "A"));
        assertThat(details.relatedImages())
                .extracting(image -> image.name() + "=" + image.image())
                .containsExactly("=r.io/bundle:1", "=r.io/init", "main=r.io/main:1");
        assertThat(warnings).singleElement().asString().contains("\"REPLACE_ME\" is not an image reference");
    }

    @Test
    void anOwnedCrdMustBeInTheBundle() {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0", Fixtures.crdLine("owned", "Box"));

        assertThatThrownBy(() -> render(bundle, ""))
                .hasMessageContainingAll("csv.yaml:7", "boxs.example.com", "add the CRD");
    }

    @Test
    void aMisspeltDependenciesKeyIsNotTakenForNoDependencies() {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0");
        write(bundle.resolve("metadata/dependencies.yaml"), "dependecies: []");

        assertThatThrownBy(() -> render(bundle, ""))
                .hasMessageContainingAll("dependencies.yaml:1", "a list named dependencies");
    }

    @Test
    void channelsAreTrimmedAndKeepTheirSpelling() {
        BundleWithChannels bundleEntry =
                render(Fixtures.channels(Fixtures.bundle(tree, "a", "1.0.0"), "fast, 4.10", "4.10"), "");

        assertThat(bundleEntry.channels()).containsExactly("fast", "4.10");
        assertThat(bundleEntry.defaultChannel()).isEqualTo("4.10");
    }

    @Test
    void aMalformedSkipRangeIsIgnoredWithAWarning() {
        Path bundle = Fixtures.bundle(tree, "a", "1.0.0");
        write(
                bundle.resolve("manifests/csv.yaml"),
                Fixtures.csv("1.0.0").replace("metadata:", "metadata:\n  annotations: {olm.skipRange: '<1.0'}"));

        assertThat(render(bundle, "").entry().skipRange()).isEmpty();
        assertThat(warnings).singleElement().asString().contains("csv.yaml:4", "is not a version range");
    }
}
