package dev.jolm.manager.v0.plan;

import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.manager.v0.crd.CrdGateResult;
import java.util.List;
import java.util.Optional;

/**
 * The preflight result of one InstallPlan.
 *
 * @param findings what would block the plan, with each cause listed once
 * @param crds the decision for each CRD that has not been written yet
 */
public record PreflightResult(List<PlanFinding> findings, List<CrdGateResult> crds) {

    /** The CRD fields whose values the plan would remove, which requires approval. */
    public Optional<RemovedFields> removedFields() {
        return RemovedFields.of(
                crds.stream().flatMap(crd -> crd.removedFields().stream()).toList());
    }

    /** What would block the plan even after the removal is approved. */
    public List<PlanFinding> objections() {
        return PlanFinding.merged(
                crds.stream().flatMap(crd -> crd.blockingFindings().stream()).toList());
    }
}
