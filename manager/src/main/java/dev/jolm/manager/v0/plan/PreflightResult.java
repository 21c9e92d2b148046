package dev.jolm.manager.v0.plan;

import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.engine.plan.PlanFinding;
import dev.jolm.manager.v0.crd.CrdGateResult;
import java.util.List;
import java.util.Optional;

/**
 * What preflight says of one InstallPlan.
 *
 * @param findings what would stop it, each cause once
 * @param crds what would become of each CRD that is still to be written
 */
public record PreflightResult(List<PlanFinding> findings, List<CrdGateResult> crds) {

    /** The values that it would drop, for which it waits for approval. */
    public Optional<RemovedFields> removedFields() {
        return RemovedFields.of(
                crds.stream().flatMap(crd -> crd.removedFields().stream()).toList());
    }

    /** What would stop it even after that approval. */
    public List<PlanFinding> objections() {
        return PlanFinding.merged(
                crds.stream().flatMap(crd -> crd.objections().stream()).toList());
    }
}
