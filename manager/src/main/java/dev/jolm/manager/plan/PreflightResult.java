package dev.jolm.manager.plan;

import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.plan.Finding;
import java.util.List;
import java.util.Optional;

/**
 * What preflight says of one InstallPlan.
 *
 * @param findings what would stop it, each cause once
 * @param crds what would become of each CRD that is still to be written
 */
public record PreflightResult(List<Finding> findings, List<CrdOutcome> crds) {

    /** The values that it would drop, for which it waits for approval. */
    public Optional<RemovedFields> removedFields() {
        return RemovedFields.of(
                crds.stream().flatMap(crd -> crd.removedFields().stream()).toList());
    }

    /** What would stop it even after that approval. */
    public List<Finding> objections() {
        return Finding.merged(
                crds.stream().flatMap(crd -> crd.objections().stream()).toList());
    }
}
