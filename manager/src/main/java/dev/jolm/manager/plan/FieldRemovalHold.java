package dev.jolm.manager.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.write.Writer;
import dev.jolm.model.Json;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.upgrade.RemovedFields;
import java.util.Optional;

/** Keeps a plan's list of the fields that it would drop up to date. A field that is new on the list withdraws the approval. */
final class FieldRemovalHold {
    private FieldRemovalHold() {}

    /** Whether the plan may drop these fields. */
    static boolean approves(InstallPlan plan, RemovedFields removed) {
        return plan.spec().approved() && removed.areListedOn(plan);
    }

    /** Returns the plan as it is afterwards. */
    static InstallPlan update(Writer writer, InstallPlan plan, Optional<RemovedFields> removed) {
        if (removed.equals(RemovedFields.listedOn(plan))
                || (plan.spec().approved() && removed.stream().allMatch(found -> found.areListedOn(plan)))) {
            return plan;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", plan.resourceVersion());
        removed.ifPresentOrElse(
                found -> {
                    found.listOn(patch);
                    patch.putObject("spec").put("approval", InstallPlan.MANUAL).put("approved", false);
                },
                // The Subscriptions' own rules for approval then apply again.
                () -> patch.withObject("/metadata/annotations")
                        .putNull(RemovedFields.FIELDS_ANNOTATION)
                        .putNull(RemovedFields.MESSAGE_ANNOTATION));
        return InstallPlan.of(writer.patch(plan, patch).json());
    }
}
