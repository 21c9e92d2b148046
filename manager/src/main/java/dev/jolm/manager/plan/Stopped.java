package dev.jolm.manager.plan;

import dev.jolm.planner.plan.Finding;
import java.util.Objects;

/** Ends an attempt at a plan with a finding. */
final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final Finding.Reason reason;

    Stopped(Finding finding) {
        super(finding.message());
        this.reason = finding.reason();
    }

    Finding finding() {
        return new Finding(reason, Objects.toString(getMessage()));
    }
}
