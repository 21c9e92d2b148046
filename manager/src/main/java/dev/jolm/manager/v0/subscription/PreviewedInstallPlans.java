package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Optional;

/**
 * The InstallPlans that a previewed change consists of.
 *
 * @param steps one for each InstallPlan
 * @param subscriptions the Subscriptions of the first plan, which need not exist in the cluster
 */
public record PreviewedInstallPlans(
        List<Step> steps, List<Subscription> subscriptions, List<Problem> problems, List<Problem> notes) {

    /** Adds to a problem the step at which it would stop the change, unless that is the first step. */
    public static Problem atStep(int step, Problem problem) {
        return step == 1
                ? problem
                : new Problem(
                        problem.reason(),
                        "it would stop at step " + step + ": " + problem.message()
                                + ". To run only the earlier steps, request the version that they install");
    }

    /**
     * One InstallPlan.
     *
     * @param plan the plan with its steps; it need not exist in the cluster
     * @param approvalReason why it requires approval; empty if it does not
     */
    public record Step(InstallPlan plan, String approvalReason, Optional<InstallPlanApprovalHold> hold) {
        public List<ResolvedRelease> releases() {
            return InstallPlanStepConverter.releases(plan.status());
        }
    }
}
