package dev.jolm.manager.v0.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.upgrade.InstallPlanApproval;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStalenessCheck;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether an InstallPlan needs manual approval, and why. */
record ManualApprovalDecision(
        List<Subscription> subscriptions,
        Optional<InstallPlanApprovalHold> hold,
        Optional<String> terms,
        PreviewMismatchApprovalCheck.Verdict review) {
    /** Applies the permission hold and the review hold. Both reconciles and previews decide approval here. */
    static ManualApprovalDecision evaluate(
            InstallPlanProposer.Proposal proposal,
            List<ResolvedRelease> releases,
            NewPermissionsApprovalCheck permissions,
            PreviewMismatchApprovalCheck reviews,
            Optional<String> terms) {
        String fingerprint = InstallPlanFingerprint.of(releases, permissions.bundles()::read, permissions.group());
        return new ManualApprovalDecision(
                proposal.members(),
                permissions.of(proposal),
                terms,
                reviews.evaluate(fingerprint, releases, proposal.members()));
    }

    boolean isManual() {
        return hold.isPresent() || review.held() || subscriptions.stream().anyMatch(Subscription::needsApproval);
    }

    /** Adds the approval annotations to a plan that has not been created yet. */
    void annotate(ObjectNode plan) {
        review.annotations()
                .forEach((key, value) -> value.ifPresent(
                        found -> plan.withObject("/metadata/annotations").put(key, found)));
        hold.ifPresent(found ->
                plan.withObject("/metadata/annotations").put(InstallPlanApprovalHold.ANNOTATION, found.permissions()));
        terms.ifPresent(
                found -> plan.withObject("/metadata/annotations").put(InstallPlanStalenessCheck.ANNOTATION, found));
    }

    /**
     * Returns a single patch, so that the terms and owners are never updated without the approval. Empty if the plan is
     * up to date.
     */
    Optional<ObjectNode> patchFor(InstallPlan plan, List<Subscription> newOwners) {
        ObjectNode patch = Json.object();
        if (!newOwners.isEmpty()) {
            patch.withObject("/metadata").put("resourceVersion", plan.resourceVersion());
            plan.owners().forEach(owner -> owner.addTo(patch));
            newOwners.forEach(owner -> OwnerReference.plain(owner).addTo(patch));
        }
        Map<String, Optional<String>> annotations = new HashMap<>(review.annotations());
        annotations.put(InstallPlanApprovalHold.ANNOTATION, hold.map(InstallPlanApprovalHold::permissions));
        annotations.put(InstallPlanStalenessCheck.ANNOTATION, terms);
        annotations.forEach((key, value) -> {
            if (!plan.annotation(key).equals(value)) {
                patch.withObject("/metadata/annotations").put(key, value.orElse(null));
            }
        });
        boolean manual = isManual() || RemovedCrdFields.listedOn(plan).isPresent();
        if (manual != plan.spec().approval().equals(InstallPlan.MANUAL)) {
            // Preflight may be adding its own hold at the same time.
            patch.withObject("/metadata").put("resourceVersion", plan.resourceVersion());
            patch.putObject("spec").put("approval", manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC);
            InstallPlanApproval.set(patch, !manual);
        }
        return patch.isEmpty() ? Optional.empty() : Optional.of(patch);
    }
}
