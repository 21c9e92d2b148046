package dev.jolm.client.install;

import dev.jolm.api.Gvk;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.client.install.OperatorChangeResult.Ending;
import dev.jolm.client.install.OperatorChangeResult.Installed;
import dev.jolm.engine.health.OperatorHealth;
import dev.jolm.engine.health.OperatorHealth.Readiness;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A snapshot of an install, upgrade or rollback, and its result if nothing else changes.
 *
 * @param subscriptions the requested Subscription, then those of its dependencies
 */
record InstallProgress(List<Subscription> subscriptions, List<ClusterServiceVersion> releases) {
    /** The manager's caches can lag behind each other, so a failure that clears within this time is ignored. */
    private static final Duration CACHE_LAG = Duration.ofSeconds(2);

    /** Annotation changes do not bump the generation, so after this time the manager is assumed to have seen them. */
    private static final Duration ANNOTATION_GRACE_PERIOD = Duration.ofSeconds(30);

    private static final Duration BETWEEN_STEPS = Duration.ofSeconds(10);
    private static final Duration TRANSIENT_FAILURE = Duration.ofMinutes(2);
    private static final Duration NEVER = Duration.ofDays(365_000);

    /** A result that becomes final once it has lasted for the grace period. */
    record PendingResult(OperatorChangeResult result, Duration gracePeriod) {
        static final PendingResult SUBSCRIPTION_DELETED = new PendingResult(
                OperatorChangeResult.of(Ending.Failed, "SubscriptionDeleted", "its Subscription was deleted"),
                CACHE_LAG);

        boolean agreesWith(PendingResult other) {
            return result.ending() == other.result.ending() && gracePeriod.equals(other.gracePeriod);
        }
    }

    /**
     * An InstallPlan awaiting approval that this change does not approve.
     *
     * @param difference how it differs from the preview; empty if it is waiting for another reason
     */
    record UnapprovedPlan(InstallPlan plan, Optional<String> difference) {
        String reason() {
            return difference.isPresent()
                    ? OperatorChangeResult.CHANGED_SINCE_REVIEW
                    : SubscriptionReason.RequiresApproval.name();
        }

        String message() {
            return "InstallPlan " + plan.name() + " for "
                    + String.join(", ", plan.spec().clusterServiceVersionNames())
                    + difference
                            .map(changed -> " differs from what was reviewed: " + changed + ". It")
                            .orElse("")
                    + " is waiting for approval: jolm approve " + plan.name() + " -n " + plan.namespace()
                    + RemovedCrdFields.listedOn(plan)
                            .map(removed -> ". " + removed.message())
                            .orElse("");
        }
    }

    /**
     * @param goal the release that is not running yet; empty if there is none
     * @param answered whether the Subscription's status is newer than the change
     */
    PendingResult pendingResult(String goal, Optional<UnapprovedPlan> unapproved, boolean answered) {
        OperatorChangeResult result = result();
        Duration failureGrace = answered ? CACHE_LAG : ANNOTATION_GRACE_PERIOD;
        if (result.succeeded() && goal.isEmpty()) {
            return new PendingResult(result, Duration.ZERO);
        }
        // New settings roll out whether or not an upgrade is waiting.
        boolean reconfiguring = goal.isEmpty() && result.reason().equals(SubscriptionReason.Installing.name());
        if (unapproved.isPresent() && !reconfiguring) {
            return new PendingResult(
                    result.as(
                            Ending.RequiresApproval,
                            unapproved.get().reason(),
                            unapproved.get().message()),
                    failureGrace);
        }
        return switch (result.ending()) {
            case Succeeded -> goalNotReached(goal, result, answered);
            case Failed ->
                new PendingResult(
                        result,
                        first(Readiness.FAILED).isEmpty()
                                        && first(Readiness.TRANSIENT_FAILURE).isPresent()
                                ? TRANSIENT_FAILURE
                                : failureGrace);
            case RequiresApproval, TimedOut ->
                new PendingResult(result.as(Ending.TimedOut, result.reason(), result.message()), NEVER);
        };
    }

    /** An install that is still in progress is reported as timed out. */
    OperatorChangeResult result() {
        return first(Readiness.FAILED)
                .or(() -> first(Readiness.TRANSIENT_FAILURE))
                .map(failed -> result(Ending.Failed, failed))
                .or(() -> first(Readiness.NEEDS_APPROVAL).map(waiting -> result(Ending.RequiresApproval, waiting)))
                .or(() -> first(Readiness.IN_PROGRESS).map(busy -> result(Ending.TimedOut, busy)))
                .or(this::unfinishedRelease)
                .orElseGet(() -> result(Ending.Succeeded, subscriptions.get(0)));
    }

    boolean hasUnfinishedRelease() {
        return unfinishedRelease().isPresent();
    }

    private OperatorHealth health(Subscription subscription) {
        return OperatorHealth.afterChange(
                subscription, release(subscription).stream().toList());
    }

    /** The result when everything is running, but not at the requested release. */
    private PendingResult goalNotReached(String goal, OperatorChangeResult result, boolean answered) {
        Installed asked = result.operators().get(0);
        String state = asked.csv() + " is running instead of " + goal;
        if (!answered) {
            return new PendingResult(
                    result.as(
                            Ending.TimedOut, SubscriptionReason.Resolving.name(), state + "; waiting for the manager"),
                    NEVER);
        }
        boolean rolledBack = !ReleaseHistory.abandoned(subscriptions.get(0)).isEmpty();
        return new PendingResult(
                result.as(
                        Ending.Failed,
                        SubscriptionConditionType.UpgradeHeldBack.name(),
                        state + (asked.heldBack().isEmpty() ? "" : ". " + asked.heldBack())),
                rolledBack ? CACHE_LAG : BETWEEN_STEPS);
    }

    private Optional<Subscription> first(Readiness readiness) {
        return subscriptions.stream()
                .filter(subscription -> health(subscription).readiness() == readiness)
                .findFirst();
    }

    private Optional<OperatorChangeResult> unfinishedRelease() {
        return releases.stream()
                .filter(csv -> !csv.isIn(CsvPhase.Succeeded))
                .findFirst()
                .map(csv -> new OperatorChangeResult(
                        csv.isIn(CsvPhase.Failed) ? Ending.Failed : Ending.TimedOut,
                        csv.status().reason(),
                        csv.name() + " is " + csv.status().phase() + ": "
                                + csv.status().message(),
                        operators(),
                        List.of()));
    }

    private OperatorChangeResult result(Ending ending, Subscription decisive) {
        Problem state = health(decisive).state();
        String subject =
                isDependency(decisive) ? "dependency " + decisive.spec().name() + ": " : "";
        return new OperatorChangeResult(ending, state.reason(), subject + state.message(), operators(), List.of());
    }

    private List<Installed> operators() {
        return subscriptions.stream().map(this::installed).toList();
    }

    private Installed installed(Subscription subscription) {
        Optional<ClusterServiceVersion> release = release(subscription);
        return new Installed(
                subscription.spec().name(),
                subscription.spec().channel(),
                release.map(Resource::name).orElse(""),
                release.map(csv -> csv.spec().version()).orElse(""),
                release.map(csv -> csv.status().phase()).orElse(""),
                isDependency(subscription),
                release.stream()
                        .flatMap(csv -> csv.providedApis().stream())
                        .map(Gvk::kind)
                        .distinct()
                        .toList(),
                subscription
                        .condition(SubscriptionConditionType.UpgradeHeldBack)
                        .map(Condition::message)
                        .orElse(""));
    }

    private boolean isDependency(Subscription subscription) {
        return !subscription.name().equals(subscriptions.get(0).name());
    }

    private Optional<ClusterServiceVersion> release(Subscription subscription) {
        return Stream.of(
                        subscription.status().currentCSV(),
                        subscription.status().installedCSV())
                .flatMap(name -> releases.stream().filter(csv -> csv.name().equals(name)))
                .findFirst();
    }
}
