package dev.jolm.admin.install;

import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.Subscription;
import java.util.Set;

/** What a Subscription's condition {@code Ready} amounts to. */
public enum Readiness {
    READY,
    WORKING,
    NEEDS_APPROVAL,
    FAILED;

    private static final Set<String> PROGRESS =
            Set.of("Resolving", "Unpacking", "Installing", "Upgrading", "WaitingForCatalog");

    static Readiness of(Condition ready) {
        if (ready.holds()) {
            return READY;
        }
        if (PROGRESS.contains(ready.reason())) {
            return WORKING;
        }
        return ready.reason().equals(InstallPlan.REQUIRES_APPROVAL) ? NEEDS_APPROVAL : FAILED;
    }

    /** The condition, unless the manager has yet to see the Subscription as it is now. */
    static Condition conditionOf(Subscription subscription) {
        return Condition.find(subscription.status().conditions(), "Ready")
                .filter(ready ->
                        ready.observedGeneration() == null || ready.observedGeneration() >= subscription.generation())
                .orElseGet(() -> Condition.of("Ready", false, "Resolving", "waiting for the manager"));
    }
}
