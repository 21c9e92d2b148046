package dev.jolm.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.memory.HeapSizeEstimator;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The objects that a bundle installs: its CSV, and all others in the order of their files. */
public record BundleManifests(ClusterServiceVersion csv, List<KubeObject> others) {

    /**
     * Separates the CSV from the other objects, and corrects its {@code apiVersion}, which is often wrong in published
     * bundles.
     *
     * @param bundle the bundle's name in messages
     * @throws InputException unless there is exactly one well-formed CSV
     */
    public static BundleManifests of(List<ObjectNode> objects, String bundle) {
        // The trees outlive their parse, and are serialized for the disk cache or a digest.
        MemoryAccount.borrow(() -> 2 * estimatedBytes(objects));
        Map<Boolean, List<KubeObject>> isCsv = objects.stream()
                .map(KubeObject::new)
                .collect(Collectors.partitioningBy(object -> object.kind().equals(ClusterServiceVersion.TYPE.kind())));
        List<KubeObject> csvs = isCsv.getOrDefault(true, List.of());
        if (csvs.size() != 1) {
            throw InputException.sentence(
                    bundle,
                    new MessageWithRemedy(
                            "has " + csvs.size() + " ClusterServiceVersions among its manifests",
                            "a bundle needs exactly one"));
        }
        ObjectNode csv = Json.object().setAll(csvs.get(0).json());
        csv.put("apiVersion", ClusterServiceVersion.TYPE.gvk().apiVersion()).remove("status");
        try {
            return new BundleManifests(
                    ClusterServiceVersion.of(csv), List.copyOf(isCsv.getOrDefault(false, List.of())));
        } catch (InputException e) {
            throw InputException.about(bundle, e.message().withPrefix("in its ClusterServiceVersion, "), e);
        }
    }

    public long estimatedBytes() {
        return estimatedBytes(objects());
    }

    private static long estimatedBytes(List<ObjectNode> objects) {
        return objects.stream().mapToLong(HeapSizeEstimator::of).sum();
    }

    /** Every object, the CSV first. */
    public List<ObjectNode> objects() {
        return Stream.concat(Stream.of(csv.json()), others.stream().map(KubeObject::json))
                .toList();
    }
}
