package dev.jolm.manager.subscription;

import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PlanHold;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.preview.ChangePreview.Remark;
import java.util.List;
import java.util.Optional;

/**
 * Where a Subscription or a plan leads.
 *
 * @param steps one for each plan
 * @param firstPlan the plan of the first step, which need not exist; none if there is no step
 * @param subscriptions those that the first plan is for, which need not exist either
 */
public record Course(
        List<Step> steps,
        Optional<InstallPlan> firstPlan,
        List<Subscription> subscriptions,
        List<Remark> problems,
        List<Remark> notes) {

    /**
     * One InstallPlan.
     *
     * @param approvalReason why it waits for approval; empty if it does not
     */
    public record Step(List<Release> releases, String approvalReason, Optional<PlanHold> hold) {}
}
