package dev.jolm.check.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.catalog.bundle.BundleManifests;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.render.BundleKind;
import dev.jolm.planner.render.ShippedManifests;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A bundle with one readable CSV.
 *
 * @param source the CSV as it was written
 * @param csv the CSV as it is installed
 */
record Subject(Spot source, ClusterServiceVersion csv, List<Manifest> others) {
    /** A manifest other than the CSV. */
    record Manifest(Spot source) implements Resource {
        @Override
        public ObjectNode json() {
            return (ObjectNode) source.json();
        }

        boolean is(BundleKind kind) {
            return BundleKind.of(gvk()).filter(kind::equals).isPresent();
        }

        /** Whether it is of this kind in its current version. */
        boolean isCurrent(BundleKind kind) {
            return is(kind) && List.of("", kind.type().gvk().version()).contains(gvk().version());
        }

        @Override
        public String describe() {
            return kind() + " " + name();
        }
    }

    static Subject of(Field csv, List<Field> documents, Manifests manifests) {
        List<Manifest> others = documents.stream()
                .filter(document -> !BundleManifests.isCsv(document))
                .map(document -> new Manifest(Spot.of(document)))
                .toList();
        return new Subject(
                Spot.of(csv), ClusterServiceVersion.of(ShippedManifests.placeCsv(manifests.csv(), "default")), others);
    }

    CsvSpec spec() {
        return csv.spec();
    }

    List<Manifest> all(BundleKind kind) {
        return others.stream().filter(object -> object.is(kind)).toList();
    }

    Spot annotation(String key) {
        return source.at("/metadata/annotations").get(key);
    }

    Spot deployment(int index) {
        return source.at("/spec/install/spec/deployments/" + index);
    }

    /** The spec of each Deployment's pods. */
    List<Spot> pods() {
        return IntStream.range(0, spec().deployments().size())
                .mapToObj(index -> deployment(index).at("/spec/template/spec"))
                .toList();
    }

    static List<Spot> containers(Spot pod) {
        return Stream.of("initContainers", "containers")
                .flatMap(list -> pod.get(list).items().stream())
                .toList();
    }
}
