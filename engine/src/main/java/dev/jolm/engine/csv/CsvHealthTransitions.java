package dev.jolm.engine.csv;

import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;

/** The CSV transitions that depend on the health of its objects. */
final class CsvHealthTransitions {
    private CsvHealthTransitions() {}

    static CsvTransition whileInstalling(CsvState current, CsvComponentHealth health, boolean pastTimeout) {
        return switch (health.finding()) {
            case API_SERVICE_BROKEN, DEPLOYMENT_MISSING, WEBHOOK_MISSING, WEBHOOK_OUTDATED, UNADOPTED ->
                new CsvTransition(current, CsvTransition.Action.INSTALL);
            case OUTDATED -> to(CsvPhase.InstallReady, CsvReason.InstallWaiting, health);
            // A release that has never run must not count as installed, or upgrades would skip its migrations.
            case SCALED_TO_ZERO -> to(CsvPhase.Installing, CsvReason.ScaledToZero, health);
            case UNREADY, API_UNAVAILABLE, UNSETTLED ->
                current.is(CsvReason.ScaledToZero)
                        ? scaledUp(health)
                        : pastTimeout
                                ? CsvTransition.to(timedOut(health))
                                : to(CsvPhase.Installing, CsvReason.InstallWaiting, health);
            default -> inAnyPhase(health);
        };
    }

    static CsvTransition afterSuccess(CsvState current, CsvComponentHealth health) {
        return switch (health.finding()) {
            case API_SERVICE_BROKEN -> to(CsvPhase.Failed, CsvReason.APIServiceResourceIssue, health);
            case DEPLOYMENT_MISSING, UNREADY, API_UNAVAILABLE ->
                current.is(CsvReason.ScaledToZero)
                        ? scaledUp(health)
                        : to(CsvPhase.Failed, CsvReason.ComponentUnhealthy, health);
            case SCALED_TO_ZERO -> to(CsvPhase.Succeeded, CsvReason.ScaledToZero, health);
            case OUTDATED, WEBHOOK_OUTDATED -> to(CsvPhase.InstallReady, CsvReason.ComponentUnhealthy, health);
            case WEBHOOK_MISSING -> to(CsvPhase.Pending, CsvReason.NeedsReinstall, health);
            case UNADOPTED -> new CsvTransition(current, CsvTransition.Action.INSTALL);
            case UNSETTLED -> CsvTransition.to(current);
            case HEALTHY ->
                current.is(CsvReason.ScaledToZero)
                        ? inAnyPhase(health)
                        : CsvTransition.to(current.withMessage(health.message()));
            default -> inAnyPhase(health);
        };
    }

    /** A rollout that has timed out stays Failed until it is healthy or there is a change to apply. */
    static CsvTransition afterFailure(CsvState current, CsvComponentHealth health) {
        boolean alreadyTimedOut = current.is(CsvReason.InstallCheckFailed);
        return switch (health.finding()) {
            case API_SERVICE_BROKEN -> to(CsvPhase.Pending, CsvReason.APIServiceResourcesNeedReinstall, health);
            case DEPLOYMENT_MISSING, WEBHOOK_MISSING, UNADOPTED ->
                to(CsvPhase.Pending, CsvReason.NeedsReinstall, health);
            case OUTDATED, WEBHOOK_OUTDATED -> to(CsvPhase.InstallReady, CsvReason.NeedsReinstall, health);
            case UNREADY, API_UNAVAILABLE ->
                alreadyTimedOut
                        ? CsvTransition.to(timedOut(health))
                        : to(CsvPhase.Pending, CsvReason.NeedsReinstall, health);
            case SCALED_TO_ZERO -> to(CsvPhase.Pending, CsvReason.NeedsReinstall, health);
            case UNSETTLED -> CsvTransition.to(current);
            default -> inAnyPhase(health);
        };
    }

    /** Keeps the phase of a previously Succeeded CSV in line with its health while its objects may not be written. */
    static CsvState withoutRepair(CsvState current, CsvComponentHealth health, String cause) {
        boolean unhealthy = current.phase() == CsvPhase.Failed && current.is(CsvReason.ComponentUnhealthy);
        if (current.phase() != CsvPhase.Succeeded && !unhealthy) {
            return current;
        }
        return switch (health.finding()) {
            case DEPLOYMENT_MISSING, PAST_DEADLINE, UNREADY ->
                CsvState.failed(CsvReason.ComponentUnhealthy, health.message() + ", and cannot be repaired: " + cause);
            case HEALTHY -> unhealthy ? inAnyPhase(health).state() : current;
            default -> current;
        };
    }

    private static CsvTransition inAnyPhase(CsvComponentHealth health) {
        return switch (health.finding()) {
            case CERTIFICATE_DUE -> to(CsvPhase.Pending, CsvReason.NeedsCertRotation, health);
            case PAST_DEADLINE -> to(CsvPhase.Failed, CsvReason.InstallCheckFailed, health);
            case DISCOVERY_FAILED -> to(CsvPhase.Failed, CsvReason.APIServiceInstallFailed, health);
            case HEALTHY -> to(CsvPhase.Succeeded, CsvReason.InstallSucceeded, health);
            default -> throw new IllegalArgumentException(health.finding() + " depends on the phase");
        };
    }

    /** Passing through InstallReady starts the install timeout again. */
    private static CsvTransition scaledUp(CsvComponentHealth health) {
        return to(CsvPhase.InstallReady, CsvReason.InstallWaiting, health);
    }

    private static CsvState timedOut(CsvComponentHealth health) {
        return CsvState.failed(CsvReason.InstallCheckFailed, "install timeout: " + health.message())
                .withProblem(health.problem());
    }

    private static CsvTransition to(CsvPhase phase, CsvReason reason, CsvComponentHealth health) {
        return CsvTransition.to(new CsvState(phase, reason, health.message()).withProblem(health.problem()));
    }
}
