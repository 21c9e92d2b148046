package dev.jolm.manager.v0.subscription;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.upgrade.PlanHold;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.ApprovalTerms;
import dev.jolm.engine.plan.PlanFingerprint;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Who lets a plan run, and on what grounds. */
record PlanApproval(
        List<Subscription> subscriptions, Optional<PlanHold> hold, Optional<String> terms, ReviewHold.Verdict review) {
    /** Applies both holds to a plan for these releases. The manager and its previews decide by this alone. */
    static PlanApproval judge(
            PlanProposer.Proposal proposal,
            List<ResolvedRelease> releases,
            PermissionHold permissions,
            ReviewHold reviews,
            Optional<String> terms) {
        String fingerprint = PlanFingerprint.of(releases, permissions.store()::read, permissions.group());
        return new PlanApproval(
                proposal.members(),
                permissions.of(proposal),
                terms,
                reviews.judge(fingerprint, releases, proposal.members()));
    }

    boolean isManual() {
        return hold.isPresent() || review.held() || subscriptions.stream().anyMatch(Subscription::needsApproval);
    }

    /** For a plan under construction. */
    void annotate(ObjectNode plan) {
        review.annotations()
                .forEach((key, value) -> value.ifPresent(
                        found -> plan.withObject("/metadata/annotations").put(key, found)));
        hold.ifPresent(found -> plan.withObject("/metadata/annotations").put(PlanHold.ANNOTATION, found.permissions()));
        terms.ifPresent(found -> plan.withObject("/metadata/annotations").put(ApprovalTerms.ANNOTATION, found));
    }

    /**
     * One patch, so that the terms and owners are never current while the approval is not; none if the plan is as it
     * should be.
     */
    Optional<ObjectNode> patchFor(InstallPlan plan, List<Subscription> newOwners) {
        ObjectNode patch = Json.object();
        if (!newOwners.isEmpty()) {
            patch.withObject("/metadata").put("resourceVersion", plan.resourceVersion());
            plan.owners().forEach(owner -> owner.addTo(patch));
            newOwners.forEach(owner -> OwnerReference.plain(owner).addTo(patch));
        }
        Map<String, Optional<String>> annotations = new HashMap<>(review.annotations());
        annotations.put(PlanHold.ANNOTATION, hold.map(PlanHold::permissions));
        annotations.put(ApprovalTerms.ANNOTATION, terms);
        annotations.forEach((key, value) -> {
            if (!plan.annotation(key).equals(value)) {
                patch.withObject("/metadata/annotations").put(key, value.orElse(null));
            }
        });
        boolean manual = isManual() || RemovedFields.listedOn(plan).isPresent();
        if (manual != plan.spec().approval().equals(InstallPlan.MANUAL)) {
            // Preflight may be adding a hold of its own.
            patch.withObject("/metadata").put("resourceVersion", plan.resourceVersion());
            patch.putObject("spec")
                    .put("approval", manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC)
                    .put("approved", !manual);
        }
        return patch.isEmpty() ? Optional.empty() : Optional.of(patch);
    }
}
