package dev.jolm.registry.grpc;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.bundle.RelatedImageCollector;
import dev.jolm.catalog.fbc.CatalogMemoryLimiter;
import dev.jolm.catalog.fbc.CsvMetadata;
import dev.jolm.registry.grpc.wire.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads one bundle as a server lists it. */
final class BundleMessageReader {
    private BundleMessageReader() {}

    /** @throws InputException if it is malformed, or has nothing to install */
    static Bundle read(Wire.Bundle listed, DiskSpool spool, CatalogMemoryLimiter memory) {
        Version version = Version.parseTolerant(listed.getVersion());
        List<BundleProperty> properties = BundleMessagePropertyReader.of(listed, version).stream()
                .map(memory::share)
                .toList();
        List<ObjectNode> objects = listed.getBundlePath().isEmpty() ? manifests(listed) : csvAlone(listed);
        Optional<ObjectNode> csv = CsvMetadata.csvAmong(objects);
        Supplier<Bundle.Details> details = csv.map(
                        found -> spool.put(details(found, listed.getBundlePath().isEmpty() ? objects : List.of())))
                .orElse(() -> Bundle.Details.NONE);
        return new Bundle(
                listed.getCsvName(),
                listed.getPackageName(),
                version,
                listed.getBundlePath(),
                properties,
                csv.map(found -> BundleClusterRequirements.read(found.path("spec")))
                        .orElse(null),
                listed.getDeprecation().getMessage(),
                details);
    }

    private static List<ObjectNode> manifests(Wire.Bundle listed) {
        var budget = new ParseMemoryLimiter("a bundle");
        List<ObjectNode> objects = new ArrayList<>(csvAlone(listed, budget));
        boolean hasCsv = !objects.isEmpty();
        listed.getObjectList().stream()
                .filter(json -> !json.isEmpty() && !json.equals(listed.getCsvJson()))
                .map(json -> object(json, "one of its manifests", budget))
                .filter(object -> !hasCsv || !new KubeObject(object).kind().equals(ClusterServiceVersion.TYPE.kind()))
                .forEach(objects::add);
        if (CsvMetadata.csvAmong(objects).isEmpty()) {
            throw new InputException("it has neither an image nor a ClusterServiceVersion", "rebuild the catalog");
        }
        return objects;
    }

    static List<ObjectNode> csvAlone(Wire.Bundle listed) {
        return csvAlone(listed, new ParseMemoryLimiter("a bundle"));
    }

    private static List<ObjectNode> csvAlone(Wire.Bundle listed, ParseMemoryLimiter budget) {
        return listed.getCsvJson().isEmpty()
                ? List.of()
                : List.of(object(listed.getCsvJson(), "its ClusterServiceVersion", budget)
                        .put("kind", ClusterServiceVersion.TYPE.kind()));
    }

    private static ObjectNode object(String json, String what, ParseMemoryLimiter budget) {
        if (Yaml.json(json, what, budget) instanceof ObjectNode object) {
            return object;
        }
        throw new InputException(what + " must be a JSON object");
    }

    /** If the bundle has an image, the CSV may be display-only, so it is kept as metadata and never as a manifest. */
    static Bundle.Details details(ObjectNode csv, List<ObjectNode> manifests) {
        return new Bundle.Details(
                manifests,
                manifests.isEmpty() ? CsvMetadata.of(csv) : null,
                RelatedImageCollector.namedIn(csv.path("spec")));
    }
}
