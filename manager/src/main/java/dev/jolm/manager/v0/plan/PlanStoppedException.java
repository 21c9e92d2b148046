package dev.jolm.manager.v0.plan;

import dev.jolm.engine.plan.PlanFinding;

/** Ends an attempt to run an InstallPlan, with the finding that stopped it. */
final class PlanStoppedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient PlanFinding finding;

    PlanStoppedException(PlanFinding finding) {
        super(finding.message());
        this.finding = finding;
    }

    PlanFinding finding() {
        return finding;
    }
}
