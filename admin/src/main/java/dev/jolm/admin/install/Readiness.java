package dev.jolm.admin.install;

import static java.util.stream.Collectors.toSet;

import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvReason;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.PinStatus;
import dev.jolm.planner.diagnosis.Cause;
import java.util.Set;
import java.util.stream.Stream;

/** What a Subscription's condition {@code Ready} amounts to. */
public enum Readiness {
    READY,
    WORKING,
    /** Its pods do not run, for a cause that often passes by itself: a node is added, a Secret made, a pull retried. */
    TROUBLED,
    NEEDS_APPROVAL,
    FAILED;

    private static final Set<String> PROGRESS =
            Set.of("Resolving", "Unpacking", "Installing", "Upgrading", "WaitingForCatalog");

    private static final Set<String> PASSING = Stream.of(
                    Cause.Reason.QuotaExceeded,
                    Cause.Reason.Unschedulable,
                    Cause.Reason.ImagePullFailed,
                    Cause.Reason.MissingSecret,
                    Cause.Reason.MissingConfigMap,
                    Cause.Reason.PodSetupFailed,
                    Cause.Reason.MissingPermission,
                    Cause.Reason.ProbeFailed,
                    Cause.Reason.CrashLoop,
                    CsvReason.ComponentUnhealthy)
            .map(Enum::name)
            .collect(toSet());

    static Readiness of(Condition ready) {
        if (ready.holds()) {
            return READY;
        }
        if (PROGRESS.contains(ready.reason())) {
            return WORKING;
        }
        if (PASSING.contains(ready.reason())) {
            return TROUBLED;
        }
        return ready.reason().equals(InstallPlanPhase.RequiresApproval.name()) ? NEEDS_APPROVAL : FAILED;
    }

    /** The condition, unless the manager has yet to see the Subscription as it is now. */
    static Condition conditionOf(Subscription subscription) {
        return Condition.find(subscription.status().conditions(), "Ready")
                .filter(ready ->
                        ready.observedGeneration() == null || ready.observedGeneration() >= subscription.generation())
                .filter(ready -> PinStatus.isCurrent(subscription))
                .orElseGet(() -> Condition.of("Ready", false, "Resolving", "waiting for the manager"));
    }
}
