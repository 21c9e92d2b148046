package dev.jolm.manager.plan;

import dev.jolm.planner.plan.Finding;

/** Ends an attempt at a plan with a finding. */
final class PlanStoppedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient Finding finding;

    PlanStoppedException(Finding finding) {
        super(finding.message());
        this.finding = finding;
    }

    Finding finding() {
        return finding;
    }
}
