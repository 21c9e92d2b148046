package dev.jolm.manager.subscription;

import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.subscription.ResolvedSubscription;
import java.util.Optional;

/**
 * All that a Subscription's status is made from.
 *
 * @param plan the unfinished plan that concerns it
 * @param upkeep what the upkeep of its CSV found; none if that has not run yet
 */
record Situation(
        ResolvedSubscription standing,
        Optional<Obstacle> obstacle,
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
        return Steps.releases(plan.status()).stream()
                .filter(release -> release.bundle()
                        .packageName()
                        .equals(subscription.spec().name()))
                .map(Release::name)
                .findFirst();
    }
}
