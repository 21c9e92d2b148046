package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.render.BundleManifestPreparer;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bundle with one readable CSV.
 *
 * @param source the CSV as it was written
 * @param csv the CSV as it is installed
 */
record BundleUnderCheck(ManifestField source, ClusterServiceVersion csv, List<Manifest> others) {
    /** A manifest other than the CSV. */
    record Manifest(ManifestField source) implements Resource {
        @Override
        public ObjectNode json() {
            return (ObjectNode) source.json();
        }

        boolean is(BundleObjectKind kind) {
            return BundleObjectKind.of(gvk()).filter(kind::equals).isPresent();
        }

        /** Whether it is of this kind in its current version. */
        boolean isCurrent(BundleObjectKind kind) {
            return is(kind) && List.of("", kind.type().gvk().version()).contains(gvk().version());
        }

        @Override
        public String describe() {
            return kind() + " " + name();
        }
    }

    static BundleUnderCheck of(DocumentField csv, List<DocumentField> documents, BundleManifests manifests) {
        List<Manifest> others = documents.stream()
                .filter(document -> !BundleManifestReader.isCsv(document))
                .map(document -> new Manifest(ManifestField.of(document)))
                .toList();
        return new BundleUnderCheck(
                ManifestField.of(csv),
                ClusterServiceVersion.of(BundleManifestPreparer.placeCsv(manifests.csv(), "default")),
                others);
    }

    CsvSpec spec() {
        return csv.spec();
    }

    List<Manifest> all(BundleObjectKind kind) {
        return others.stream().filter(object -> object.is(kind)).toList();
    }

    ManifestField annotation(String key) {
        return source.at("/metadata/annotations").get(key);
    }

    ManifestField deployment(int index) {
        return source.at("/spec/install/spec/deployments/" + index);
    }

    /** The spec of each Deployment's pods. */
    List<ManifestField> pods() {
        return IntStream.range(0, spec().deployments().size())
                .mapToObj(index -> deployment(index).at("/spec/template/spec"))
                .toList();
    }

    static List<ManifestField> containers(ManifestField pod) {
        return Stream.of("initContainers", "containers")
                .flatMap(list -> pod.get(list).items().stream())
                .toList();
    }
}
