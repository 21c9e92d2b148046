package dev.jolm.engine.subscription;

import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.resolve.DeprecationNotice;
import dev.jolm.engine.resolve.SelectedBundle;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The resolution details of one Subscription, regardless of its group's outcome.
 *
 * @param installed its CSV, the newest if an upgrade is in progress; null if there is none
 * @param replaced its other CSVs, which that one is replacing
 * <p>The other components are those of {@link Resolution.Member}.
 */
public record ResolvedSubscription(
        Subscription subscription,
        @Nullable ClusterServiceVersion installed,
        List<UpgradeHeldBackNote> notes,
        List<DeprecationNotice> deprecations,
        List<ClusterServiceVersion> replaced,
        boolean needsRollback,
        boolean lacksDependency,
        @Nullable SelectedBundle upcoming) {
    /** For a Subscription that cannot be resolved at all. */
    public static ResolvedSubscription unresolved(
            Subscription subscription, @Nullable ClusterServiceVersion installed) {
        return new ResolvedSubscription(subscription, installed, List.of(), List.of(), List.of(), false, false, null);
    }

    public String name() {
        return subscription.name();
    }
}
