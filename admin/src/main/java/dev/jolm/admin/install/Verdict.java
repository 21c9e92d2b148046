package dev.jolm.admin.install;

import dev.jolm.admin.install.InstallResult.Ending;
import java.time.Duration;
import java.util.Optional;

/**
 * How a change ends if nothing more happens.
 *
 * @param settling how long that must have been so before it is taken as final
 */
record Verdict(InstallResult result, Duration settling) {
    /** The manager's caches lag one another, so a fault that clears within this time was none. */
    static final Duration FAULT = Duration.ofSeconds(2);

    /** An annotation has no generation, so only time tells whether the manager has seen it. */
    static final Duration UNANSWERED = Duration.ofSeconds(30);

    static final Duration BETWEEN_STEPS = Duration.ofSeconds(10);
    static final Duration POD_TROUBLE = Duration.ofMinutes(2);
    static final Duration NEVER = Duration.ofDays(365_000);

    /**
     * @param goal the release that has yet to run; empty if there is none
     * @param declined the plan that waits, and that was not approved
     * @param answered whether the Subscription's status is newer than the change
     */
    static Verdict of(Snapshot snapshot, String goal, Optional<UnapprovedPlan> declined, boolean answered) {
        InstallResult result = snapshot.result();
        Duration fault = answered ? FAULT : UNANSWERED;
        if (result.ending() == Ending.Succeeded && goal.isEmpty()) {
            return new Verdict(result, Duration.ZERO);
        }
        if (declined.isPresent()) {
            return new Verdict(
                    result.as(
                            Ending.RequiresApproval,
                            declined.get().reason(),
                            declined.get().message()),
                    fault);
        }
        return switch (result.ending()) {
            case Succeeded -> shortOf(goal, result, answered, snapshot.hasAbandoned());
            case Failed -> new Verdict(result, snapshot.isOnlyTroubled() ? POD_TROUBLE : fault);
            case RequiresApproval, TimedOut ->
                new Verdict(result.as(Ending.TimedOut, result.reason(), result.message()), NEVER);
        };
    }

    private static Verdict shortOf(String goal, InstallResult result, boolean answered, boolean abandoned) {
        InstallResult.Installed asked = result.operators().get(0);
        String stands = asked.csv() + " runs, and not " + goal;
        return answered
                ? new Verdict(
                        result.as(
                                Ending.Failed,
                                "UpgradeHeldBack",
                                stands + (asked.heldBack().isEmpty() ? "" : ". " + asked.heldBack())),
                        abandoned ? FAULT : BETWEEN_STEPS)
                : new Verdict(result.as(Ending.TimedOut, "Resolving", stands + "; waiting for the manager"), NEVER);
    }

    boolean agreesWith(Verdict other) {
        return result.ending() == other.result.ending() && settling.equals(other.settling);
    }
}
