package dev.jolm.manager.crd;

import dev.jolm.model.Crd;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.crd.CrdDecision;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.render.BundleObject;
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
public record CrdOutcome(
        BundleObject bundleObject,
        ClusterServiceVersion csv,
        List<Subscription> subscriptions,
        @Nullable Crd live,
        CrdDecision decision,
        boolean dependsOnObjects) {

    public Optional<CrdDecision.Write> write() {
        return decision instanceof CrdDecision.Write write ? Optional.of(write) : Optional.empty();
    }

    public List<Finding> findings() {
        return decision instanceof CrdDecision.Refuse refusal ? refusal.findings() : List.of();
    }

    public Optional<RemovedFields> removedFields() {
        return write().flatMap(CrdDecision.Write::removed);
    }

    /** What stops the write even once its removed fields are approved. */
    public List<Finding> objections() {
        return write().map(CrdDecision.Write::objections).orElse(List.of());
    }

    /** The CRD during the migration that has to come before the write. */
    public Optional<Crd> migration() {
        return write().map(CrdDecision.Write::migration);
    }
}
