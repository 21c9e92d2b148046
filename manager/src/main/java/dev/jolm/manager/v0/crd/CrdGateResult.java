package dev.jolm.manager.v0.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.crd.CrdDecision;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.engine.render.BundleObject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A release's CRD and the {@link CrdGate}'s decision about it.
 *
 * @param subscriptions the Subscriptions that the release is installed for
 * @param live the full CRD that the decision is based on; null if there is none
 * @param dependsOnObjects whether the decision read the CRD's custom resources
 */
public record CrdGateResult(
        BundleObject bundleObject,
        ClusterServiceVersion csv,
        List<Subscription> subscriptions,
        @Nullable Crd live,
        CrdDecision decision,
        boolean dependsOnObjects) {

    public Optional<CrdDecision.Write> write() {
        return decision instanceof CrdDecision.Write write ? Optional.of(write) : Optional.empty();
    }

    public List<PlanFinding> findings() {
        return decision instanceof CrdDecision.Reject rejection ? rejection.findings() : List.of();
    }

    public Optional<RemovedFields> removedFields() {
        return write().flatMap(CrdDecision.Write::removed);
    }

    /** The findings that block the write even if its removed fields are approved. */
    public List<PlanFinding> blockingFindings() {
        return write().map(CrdDecision.Write::objections).orElse(List.of());
    }

    /** The CRD to use during the migration that must precede the write. */
    public Optional<Crd> migration() {
        return write().map(CrdDecision.Write::migration);
    }
}
