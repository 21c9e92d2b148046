package dev.jolm.manager.plan;

import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.plan.Finding;
import java.util.List;
import java.util.Optional;

/**
 * What preflight says of one InstallPlan.
 *
 * @param findings what would stop it
 * @param removedFields the values that it would drop, for which it waits for approval
 * @param crds what would become of each CRD
 */
public record PreflightResult(List<Finding> findings, Optional<RemovedFields> removedFields, List<CrdOutcome> crds) {}
