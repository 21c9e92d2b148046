package dev.jolm.manager.v0.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.crd.CrdUpdateDecision;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.render.BundleObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A release's CRD and the {@link GuardedCrdWriter}'s decision about it.
 *
 * @param subscriptions the Subscriptions that the release is installed for
 * @param live the full CRD that the decision is based on; null if there is none
 * @param dependsOnObjects whether the decision read the CRD's custom resources
 */
public record CrdWriteCheckResult(
        BundleObject bundleObject,
        ClusterServiceVersion csv,
        List<Subscription> subscriptions,
        @Nullable Crd live,
        CrdUpdateDecision decision,
        boolean dependsOnObjects) {

    public Optional<CrdUpdateDecision.Write> write() {
        return decision instanceof CrdUpdateDecision.Write write ? Optional.of(write) : Optional.empty();
    }

    public List<InstallPlanProblem> findings() {
        return decision instanceof CrdUpdateDecision.Reject rejection ? rejection.findings() : List.of();
    }

    public Optional<RemovedCrdFields> removedFields() {
        return write().flatMap(CrdUpdateDecision.Write::removed);
    }

    /** The findings that block the write even if its removed fields are approved. */
    public List<InstallPlanProblem> blockingFindings() {
        return write().map(CrdUpdateDecision.Write::objections).orElse(List.of());
    }

    /** The CRD to use during the migration that must precede the write. */
    public Optional<Crd> migration() {
        return write().map(CrdUpdateDecision.Write::migration);
    }
}
