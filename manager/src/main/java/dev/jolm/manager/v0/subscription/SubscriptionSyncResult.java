package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.manager.v0.bundle.DriftReports;
import java.util.Optional;

/**
 * All that a Subscription's status is made from.
 *
 * @param plan the unfinished plan that concerns it
 * @param upkeep what the upkeep of its CSV found; none if that has not run yet
 */
record SubscriptionSyncResult(
        ResolvedSubscription standing,
        Optional<InstallPlanBlocker> obstacle,
        Optional<InstallPlan> plan,
        Optional<DriftReports.Report> upkeep,

        boolean failForward) {
    Subscription subscription() {
        return standing.subscription();
    }

    /** Whether a CSV that its own takes over from still exists. */
    boolean replacing() {
        return !standing.replaced().isEmpty();
    }

    Optional<ClusterServiceVersion> installed() {
        return Optional.ofNullable(standing.installed());
    }

    /** The release that its plan installs, else the one that it has; empty if there is neither. */
    String currentCsv() {
        return plan.flatMap(open -> releaseFor(subscription(), open))
                .or(() -> installed().map(Resource::name))
                .orElse("");
    }

    static Optional<String> releaseFor(Subscription subscription, InstallPlan plan) {
        return PlanSteps.releases(plan.status()).stream()
                .filter(release -> release.bundle()
                        .packageName()
                        .equals(subscription.spec().name()))
                .map(ResolvedRelease::name)
                .findFirst();
    }
}
