package dev.jolm.manager.subscription;

import dev.jolm.model.Problem;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import java.util.List;
import java.util.Optional;

/**
 * Where a Subscription or a plan leads.
 *
 * @param steps one for each plan
 * @param subscriptions those that the first plan is for, which need not exist either
 */
public record Course(List<Step> steps, List<Subscription> subscriptions, List<Problem> problems, List<Problem> notes) {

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
        public List<Release> releases() {
            return Steps.releases(plan.status());
        }
    }
}
