package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.SkippedRelease;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.subscription.ResolvedSubscription;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import java.util.List;
import java.util.Optional;

/**
 * The inputs of a Subscription's status.
 *
 * @param plan the Subscription's unfinished InstallPlan
 * @param driftReport the drift repair result of its CSV; empty if drift repair has not run yet
 * @param delay why the reconciles of its InstallPlan or CSVs are not progressing
 */
record SubscriptionStatusInputs(
        ResolvedSubscription resolved,
        Optional<MissingInstallPlanCause> blocker,
        Optional<InstallPlan> plan,
        Optional<DriftRepairResultStore.Report> driftReport,
        Optional<Problem> delay,
        List<SkippedRelease> skipped,
        boolean failForward) {
    Subscription subscription() {
        return resolved.subscription();
    }

    /** Whether a pull has only just started. The status then waits for it, which saves most installs a write. */
    boolean awaitsQuickPull() {
        return blocker.orElse(null) instanceof MissingInstallPlanCause.Unpacking unpacking && !unpacking.delayed();
    }

    /** Whether a release after the installed one is waiting for its turn, being pulled or planned. */
    boolean isUpgradeDue() {
        return resolved.upcoming() != null
                || blocker.orElse(null) instanceof MissingInstallPlanCause.Unpacking
                || installed().filter(csv -> !csv.name().equals(currentCsv())).isPresent();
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
        return InstallPlanStepConverter.releases(plan.status()).stream()
                .filter(release -> release.bundle()
                        .packageName()
                        .equals(subscription.spec().name()))
                .map(ResolvedRelease::name)
                .findFirst();
    }
}
