package dev.jolm.engine.create;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.BundleManifests;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;

/**
 * A new release's name and upgrade edge.
 *
 * @param earlier the previous bundle, and then the one that is being regenerated
 * @param bases the CSVs among the sources
 */
record ReleaseIdentity(BundleRequest request, List<BundleManifests> earlier, List<BundleManifests> bases) {
    /** A release keeps its name, because others may already replace it. */
    String name() {
        return earlierRelease(order -> order == 0)
                .map(ClusterServiceVersion::name)
                .orElse(BundleRequest.csvName(request.packageName(), request.version()));
    }

    Optional<String> replaces(SourceObjects source) {
        if (request.replaces().isPresent()) {
            return request.replaces().filter(name -> !name.isEmpty());
        }
        Optional<String> older = earlierRelease(order -> order < 0).map(ClusterServiceVersion::name);
        for (BundleManifests base : bases) {
            String written = base.csv().spec().replaces();
            if (!written.isEmpty()) {
                older.filter(name -> !name.equals(written))
                        .ifPresent(name -> source.warn(
                                base.csv(),
                                "replaces " + written + ", so " + name + " may have no upgrade",
                                "remove its spec.replaces, or pass --replaces"));
                return Optional.of(written);
            }
        }
        return older.or(() -> earlierRelease(order -> order == 0)
                        .map(same -> same.spec().replaces()))
                .filter(name -> !name.isEmpty());
    }

    private Optional<ClusterServiceVersion> earlierRelease(IntPredicate order) {
        return earlier.stream()
                .map(BundleManifests::csv)
                .filter(csv -> csv.version()
                        .filter(version -> order.test(BundleRequest.RELEASE_ORDER.compare(version, request.version())))
                        .isPresent())
                .findFirst();
    }
}
