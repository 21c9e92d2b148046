package dev.jolm.manager.v0.subscription;

import dev.jolm.api.Problem;
import dev.jolm.api.upgrade.PlanHold;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.PlanSteps;
import dev.jolm.engine.plan.ResolvedRelease;
import java.util.List;
import java.util.Optional;

/**
 * Where a Subscription or a plan leads.
 *
 * @param steps one for each plan
 * @param subscriptions those that the first plan is for, which need not exist either
 */
public record PreviewedPlans(
        List<Step> steps, List<Subscription> subscriptions, List<Problem> problems, List<Problem> notes) {

    /** Says of a problem at which InstallPlan it would stop the change, unless that is the first. */
    public static Problem atStep(int step, Problem problem) {
        return step == 1
                ? problem
                : new Problem(
                        problem.reason(),
                        "it would stop at step " + step + ": " + problem.message()
                                + ". To take only the steps before it, ask for the version that they lead to");
    }

    /**
     * One InstallPlan.
     *
     * @param plan with its steps; it need not exist
     * @param approvalReason why it waits for approval; empty if it does not
     */
    public record Step(InstallPlan plan, String approvalReason, Optional<PlanHold> hold) {
        public List<ResolvedRelease> releases() {
            return PlanSteps.releases(plan.status());
        }
    }
}
