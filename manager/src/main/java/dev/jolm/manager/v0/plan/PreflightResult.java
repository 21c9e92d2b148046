package dev.jolm.manager.v0.plan;

import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import java.util.List;
import java.util.Optional;

/**
 * The preflight result of one InstallPlan.
 *
 * @param findings what would block the plan, with each cause listed once
 * @param crds the decision for each CRD that has not been written yet
 */
public record PreflightResult(List<InstallPlanProblem> findings, List<CrdWriteCheckResult> crds) {

    /** The CRD fields whose values the plan would remove, which requires approval. */
    public Optional<RemovedCrdFields> removedFields() {
        return RemovedCrdFields.of(
                crds.stream().flatMap(crd -> crd.removedFields().stream()).toList());
    }

    /** What would block the plan even after the removal is approved. */
    public List<InstallPlanProblem> objections() {
        return InstallPlanProblem.merged(
                crds.stream().flatMap(crd -> crd.blockingFindings().stream()).toList());
    }
}
