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
 * A CRD that a release ships, and what the {@link CrdGate} decided about it.
 *
 * @param subscriptions those that the release is installed for
 * @param live the whole CRD that the decision is about; null if there is none
 * @param dependsOnObjects whether the CRD's objects were read for it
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
        return decision instanceof CrdDecision.Reject refusal ? refusal.findings() : List.of();
    }

    public Optional<RemovedFields> removedFields() {
        return write().flatMap(CrdDecision.Write::removed);
    }

    /** What stops the write even once its removed fields are approved. */
    public List<PlanFinding> objections() {
        return write().map(CrdDecision.Write::objections).orElse(List.of());
    }

    /** The CRD during the migration that has to come before the write. */
    public Optional<Crd> migration() {
        return write().map(CrdDecision.Write::migration);
    }
}
