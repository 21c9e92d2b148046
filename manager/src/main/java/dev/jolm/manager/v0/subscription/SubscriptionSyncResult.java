package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.manager.v0.bundle.DriftRepairResults;
import java.util.Optional;

/**
 * The inputs of a Subscription's status.
 *
 * @param plan the Subscription's unfinished InstallPlan
 * @param driftReport the drift repair result of its CSV; empty if drift repair has not run yet
 */
record SubscriptionSyncResult(
        ResolvedSubscription resolved,
        Optional<InstallPlanBlocker> blocker,
        Optional<InstallPlan> plan,
        Optional<DriftRepairResults.Report> driftReport,

        boolean failForward) {
    Subscription subscription() {
        return resolved.subscription();
    }

    /** Whether a CSV that the installed one replaces still exists. */
    boolean replacing() {
        return !resolved.replaced().isEmpty();
    }

    Optional<ClusterServiceVersion> installed() {
        return Optional.ofNullable(resolved.installed());
    }

    /** The CSV that the plan installs, otherwise the installed CSV. Empty if there is neither. */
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
