package dev.jolm.manager.v0.plan;

import dev.jolm.engine.plan.InstallPlanProblem;

/** Ends an attempt to run an InstallPlan, with the finding that stopped it. */
final class InstallPlanStoppedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient InstallPlanProblem finding;

    InstallPlanStoppedException(InstallPlanProblem finding) {
        super(finding.message());
        this.finding = finding;
    }

    InstallPlanProblem finding() {
        return finding;
    }
}
