package dev.jolm.manager.v0.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ApprovalAnnotation;
import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStalenessCheck;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;
import java.util.Optional;

/** Decides whether an InstallPlan may run, from its spec and the current state of its Subscriptions. */
record InstallPlanApprovalCheck(OlmCaches olm, ObjectWriter writer, InstallPlan plan) {

    /** The Subscriptions that own the plan. */
    List<Subscription> subscriptions() {
        return plan.owners().stream()
                .flatMap(owner -> olm
                        .subscriptions
                        .get(plan.namespace(), owner.name())
                        .filter(found -> found.uid().equals(owner.uid()))
                        .stream())
                .toList();
    }

    /** Whether the pins, holds and reviews are unchanged since the plan's approval was evaluated. */
    boolean approvalTermsUnchanged() {
        return InstallPlanStalenessCheck.areCurrent(plan, olm.subscriptions.in(plan.namespace()));
    }

    /** Whether the plan has not started and its Subscriptions no longer request what it installs. */
    boolean isUnwanted() {
        List<Subscription> all = olm.subscriptions.in(plan.namespace());
        return plan.status().startTime().isEmpty()
                && (subscriptions().stream().allMatch(Resource::isDeleting)
                        || InstallPlanStepConverter.releases(plan.status()).stream()
                                .anyMatch(release ->
                                        !release.dependency() && all.stream().noneMatch(release::isFor)));
    }

    /** A Subscription that was changed to Manual holds its plan even before the plan's spec is updated. */
    boolean isApproved() {
        boolean turnedManual = !plan.spec().approval().equals(InstallPlan.MANUAL)
                && subscriptions().stream().anyMatch(Subscription::needsApproval);
        boolean started = !plan.status().startTime().isEmpty()
                && RemovedCrdFields.listedOn(plan).isEmpty();
        return started || (plan.spec().approved() && !turnedManual);
    }

    /** Whether the removal of these CRD fields is approved. */
    boolean approves(RemovedCrdFields removed) {
        return plan.spec().approved() && removed.areListedOn(plan);
    }

    /**
     * Updates the plan's list of the CRD fields that it would remove. Adding a field to the list revokes the approval.
     *
     * @return the updated plan
     */
    InstallPlan listRemovedFields(Optional<RemovedCrdFields> removed) {
        if (removed.equals(RemovedCrdFields.listedOn(plan))
                || (plan.spec().approved() && removed.stream().allMatch(found -> found.areListedOn(plan)))) {
            return plan;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", plan.resourceVersion());
        removed.ifPresentOrElse(
                found -> {
                    found.listOn(patch);
                    patch.putObject("spec").put("approval", InstallPlan.MANUAL);
                    InstallPlanApproval.set(patch, false);
                },
                // The Subscriptions' approval settings then apply again.
                () -> patch.withObject("/metadata/annotations")
                        .putNull(RemovedCrdFields.FIELDS_ANNOTATION)
                        .putNull(RemovedCrdFields.MESSAGE_ANNOTATION));
        return InstallPlan.of(writer.patch(plan, patch).json());
    }

    /**
     * Approves the plan while a Subscription lists its fingerprint, and withdraws that approval if it has not started
     * when none does. The fingerprint does not cover stored values, and editing a Subscription takes fewer permissions
     * than approving their loss, so such a plan is left waiting.
     *
     * @return the updated plan
     */
    InstallPlan followApprovalAnnotation(InstallPlanExecutionContext context, boolean dropsValues) {
        boolean approvedHere = plan.annotation(InstallPlanApproval.COMMITTED_BY).isPresent();
        List<Subscription> annotated = subscriptions().stream()
                .filter(owner -> !ApprovalAnnotation.fingerprints(owner).isEmpty())
                .toList();
        if (!plan.status().startTime().isEmpty()
                || (!approvedHere && (plan.spec().approved() || annotated.isEmpty()))) {
            return plan;
        }
        // The OperatorGroup may have changed since the plan was created.
        String fingerprint = InstallPlanFingerprint.of(context.releases(), context.group());
        Optional<Subscription> approver = annotated.stream()
                .filter(owner -> ApprovalAnnotation.fingerprints(owner).contains(fingerprint))
                .filter(any -> !dropsValues && RemovedCrdFields.listedOn(plan).isEmpty())
                .findFirst();
        if (approver.isPresent() == plan.spec().approved()
                && plan.annotation(InstallPlanFingerprint.ANNOTATION).equals(Optional.of(fingerprint))) {
            return plan;
        }
        ObjectNode patch = InstallPlanApproval.set(Json.object(), approver.isPresent());
        patch.withObject("/metadata").put("resourceVersion", plan.resourceVersion());
        ObjectNode annotations =
                patch.withObject("/metadata/annotations").put(InstallPlanFingerprint.ANNOTATION, fingerprint);
        approver.ifPresent(owner -> annotations.put(
                InstallPlanApproval.COMMITTED_BY,
                InstallPlanApproval.committer(context.kube().get(Subscription.TYPE, owner.key()))));
        return InstallPlan.of(writer.patch(plan, patch).json());
    }
}
