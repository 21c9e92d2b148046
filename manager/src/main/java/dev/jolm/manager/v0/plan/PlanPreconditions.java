package dev.jolm.manager.v0.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.ApprovalTerms;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Optional;

/** Whether an InstallPlan may run, by its own spec and by its Subscriptions as they are now. */
record PlanPreconditions(OlmCaches olm, ObjectWriter writer, InstallPlan plan) {

    /** The Subscriptions that the plan is for. */
    List<Subscription> subscriptions() {
        return plan.owners().stream()
                .flatMap(owner -> olm
                        .subscriptions
                        .get(plan.namespace(), owner.name())
                        .filter(found -> found.uid().equals(owner.uid()))
                        .stream())
                .toList();
    }

    /** Whether the pins, holds and reviews are still those under which the plan was judged. */
    boolean termsHold() {
        return ApprovalTerms.hold(plan, olm.subscriptions.in(plan.namespace()));
    }

    /** Whether it has not started, and the Subscriptions no longer ask for what it installs. */
    boolean isUnwanted() {
        List<Subscription> all = olm.subscriptions.in(plan.namespace());
        return plan.status().startTime().isEmpty()
                && (subscriptions().stream().allMatch(Resource::isDeleting)
                        || PlanSteps.releases(plan.status()).stream()
                                .anyMatch(release ->
                                        !release.dependency() && all.stream().noneMatch(release::isFor)));
    }

    /** A Subscription that has turned Manual holds its plan even before the plan's spec says so. */
    boolean isApproved() {
        boolean turnedManual = !plan.spec().approval().equals(InstallPlan.MANUAL)
                && subscriptions().stream().anyMatch(Subscription::needsApproval);
        boolean begun = !plan.status().startTime().isEmpty()
                && RemovedFields.listedOn(plan).isEmpty();
        return begun || (plan.spec().approved() && !turnedManual);
    }

    /** Whether the plan may drop these fields of CRDs. */
    boolean approves(RemovedFields removed) {
        return plan.spec().approved() && removed.areListedOn(plan);
    }

    /**
     * Updates the plan's list of the fields that it would drop. A field that is new on the list withdraws the approval.
     *
     * @return the plan as it is afterwards
     */
    InstallPlan listRemovedFields(Optional<RemovedFields> removed) {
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
