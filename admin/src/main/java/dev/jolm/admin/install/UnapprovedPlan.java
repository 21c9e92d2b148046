package dev.jolm.admin.install;

import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.upgrade.RemovedFields;
import java.util.Optional;

/**
 * An InstallPlan that waits, and that a change does not approve.
 *
 * @param difference how it differs from the preview; none if it waits for another reason
 */
record UnapprovedPlan(InstallPlan plan, Optional<String> difference) {
    String reason() {
        return difference.isPresent() ? ChangeResult.CHANGED_SINCE_REVIEW : InstallPlanPhase.RequiresApproval.name();
    }

    String message() {
        return "InstallPlan " + plan.name() + " for "
                + String.join(", ", plan.spec().clusterServiceVersionNames())
                + difference
                        .map(changed -> " is not what was reviewed: " + changed + ". It")
                        .orElse("")
                + " waits for approval: jolm approve " + plan.name() + " -n " + plan.namespace()
                + RemovedFields.listedOn(plan)
                        .map(removed -> ". " + removed.message())
                        .orElse("");
    }
}
