package dev.jolm.manager.v0.subscription;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleClusterRequirements;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.resolve.BundleId;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Remembers the digest and cluster requirements of each bundle that resolution has chosen, until its catalog changes.
 * Each bundle is therefore fetched once, and a tag that moves does not change an InstallPlan that awaits approval.
 */
final class UnpackedBundleCache {
    private static final Duration RECHECK = Duration.ofMinutes(1);

    /** The state of a bundle fetch. */
    sealed interface Result {}

    record Unpacked(BundleRef ref, BundleClusterRequirements needs) implements Result {}

    record Pending(String message, boolean delayed) implements Result {}

    record Failed(String message, Instant retryAt) implements Result {}

    private record Known(Bundle bundle, Unpacked result) {}

    private final Supplier<Instant> clock;
    private final Map<BundleId, Known> known = new ConcurrentHashMap<>();

    UnpackedBundleCache(Supplier<Instant> clock) {
        this.clock = clock;
    }

    void prefetch(SelectedBundle choice, NonBlockingBundleReader bundles) {
        if (known(choice).isEmpty()) {
            bundles.prefetch(choice.catalog(), choice.bundle());
        }
    }

    Result unpack(SelectedBundle choice, NonBlockingBundleReader bundles) {
        try {
            return known(choice).orElseGet(() -> {
                BundleStore.Fetched fetched = bundles.fetch(choice.catalog(), choice.bundle());
                var result = new Unpacked(
                        fetched.ref(),
                        BundleClusterRequirements.of(fetched.manifests().csv().spec()));
                known.put(choice.id(), new Known(choice.bundle(), result));
                return result;
            });
        } catch (BundlePendingException e) {
            return new Pending(e.getMessage(), e.isDelayed());
        } catch (BundleUnavailableException e) {
            return new Failed(
                    Objects.toString(e.getMessage()),
                    e.retryAt().orElse(clock.get().plus(RECHECK)));
        }
    }

    /** The cluster requirements of the bundles fetched so far. */
    Map<BundleId, BundleClusterRequirements> knownRequirements() {
        Map<BundleId, BundleClusterRequirements> needs = new HashMap<>();
        known.forEach((id, found) -> needs.put(id, found.result.needs));
        return needs;
    }

    /** Discards a catalog's results, because its content or credentials have changed. */
    void forget(ObjectKey catalog) {
        known.keySet().removeIf(id -> id.catalog().equals(catalog));
    }

    private Optional<Unpacked> known(SelectedBundle choice) {
        return Optional.ofNullable(known.get(choice.id()))
                .filter(found -> isSame(found.bundle, choice.bundle()))
                .map(Known::result);
    }

    /** A bundle from a Subscription's history is a new instance in each resolution, so it is compared by digest. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean isSame(Bundle one, Bundle other) {
        return one == other || (one.image().contains("@") && one.image().equals(other.image()));
    }
}
