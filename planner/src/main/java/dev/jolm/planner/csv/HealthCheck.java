package dev.jolm.planner.csv;

import dev.jolm.model.api.CsvPhase;

/** Where the health of its objects takes a CSV. */
final class HealthCheck {
    private HealthCheck() {}

    static Step whileInstalling(State now, Health health, boolean overdue) {
        return switch (health.finding()) {
            case API_SERVICE_BROKEN, DEPLOYMENT_MISSING, WEBHOOK_MISSING, MISWIRED, UNADOPTED ->
                new Step(now, Step.Action.INSTALL);
            case OUTDATED -> to(CsvPhase.InstallReady, Reason.InstallWaiting, health);
            case UNREADY, API_UNAVAILABLE, UNSETTLED ->
                overdue ? Step.to(timedOut(health)) : to(CsvPhase.Installing, Reason.InstallWaiting, health);
            default -> inAnyPhase(health);
        };
    }

    static Step afterSuccess(State now, Health health) {
        return switch (health.finding()) {
            case API_SERVICE_BROKEN -> to(CsvPhase.Failed, Reason.APIServiceResourceIssue, health);
            case DEPLOYMENT_MISSING, UNREADY, API_UNAVAILABLE -> to(CsvPhase.Failed, Reason.ComponentUnhealthy, health);
            case OUTDATED, MISWIRED -> to(CsvPhase.InstallReady, Reason.ComponentUnhealthy, health);
            case WEBHOOK_MISSING -> to(CsvPhase.Pending, Reason.NeedsReinstall, health);
            case UNADOPTED -> new Step(now, Step.Action.INSTALL);
            case UNSETTLED, HEALTHY -> Step.to(now);
            default -> inAnyPhase(health);
        };
    }

    /** A rollout that has had its time stays failed until it is healthy or there is something new to write. */
    static Step afterFailure(State now, Health health) {
        boolean hadItsTime = now.is(Reason.InstallCheckFailed);
        return switch (health.finding()) {
            case API_SERVICE_BROKEN -> to(CsvPhase.Pending, Reason.APIServiceResourcesNeedReinstall, health);
            case DEPLOYMENT_MISSING, WEBHOOK_MISSING, UNADOPTED -> to(CsvPhase.Pending, Reason.NeedsReinstall, health);
            case OUTDATED, MISWIRED -> to(CsvPhase.InstallReady, Reason.NeedsReinstall, health);
            case UNREADY, API_UNAVAILABLE ->
                hadItsTime ? Step.to(timedOut(health)) : to(CsvPhase.Pending, Reason.NeedsReinstall, health);
            case UNSETTLED -> Step.to(now);
            default -> inAnyPhase(health);
        };
    }

    /** For an operator that has run, while nothing may be written for it: its phase still says whether it runs. */
    static State withoutRepair(State now, Health health, String cause) {
        boolean unhealthy = now.phase() == CsvPhase.Failed && now.is(Reason.ComponentUnhealthy);
        if (now.phase() != CsvPhase.Succeeded && !unhealthy) {
            return now;
        }
        return switch (health.finding()) {
            case DEPLOYMENT_MISSING, PAST_DEADLINE, UNREADY ->
                State.failed(Reason.ComponentUnhealthy, health.message() + ", and cannot be repaired: " + cause);
            case HEALTHY -> unhealthy ? inAnyPhase(health).state() : now;
            default -> now;
        };
    }

    private static Step inAnyPhase(Health health) {
        return switch (health.finding()) {
            case CERTIFICATE_DUE -> to(CsvPhase.Pending, Reason.NeedsCertRotation, health);
            case PAST_DEADLINE -> to(CsvPhase.Failed, Reason.InstallCheckFailed, health);
            case DISCOVERY_FAILED -> to(CsvPhase.Failed, Reason.APIServiceInstallFailed, health);
            case HEALTHY -> to(CsvPhase.Succeeded, Reason.InstallSucceeded, health);
            default -> throw new IllegalArgumentException(health.finding() + " depends on the phase");
        };
    }

    private static State timedOut(Health health) {
        return State.failed(Reason.InstallCheckFailed, "install timeout: " + health.message());
    }

    private static Step to(CsvPhase phase, Reason reason, Health health) {
        return Step.to(new State(phase, reason, health.message()));
    }
}
