package dev.jolm.engine.health;

import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ApprovalAnnotation;
import dev.jolm.api.upgrade.InstallPlanApprovalHold;
import dev.jolm.api.upgrade.ObservedAnnotations;
import dev.jolm.api.upgrade.ReviewedPlanFingerprints;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.PodFailureReason;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.api.v0.SubscriptionReason;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.DeploymentProblemAnnotation;
import dev.jolm.engine.plan.InstallPlanFingerprint;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An operator's health. The manager {@linkplain #assess computes} it and stores it as the Subscription's {@code Ready}
 * condition. Commands, the console and metrics {@linkplain #of read} it back, or compute it by the same rules if the
 * condition is absent.
 *
 * @param state the reason and the message; for an operator that is not ready, the first problem that blocks it
 */
public record OperatorHealth(OperatorHealthStatus status, Readiness readiness, Problem state) {
    private static final List<SubscriptionConditionType> UPSTREAM_FAILURES = List.of(
            SubscriptionConditionType.ResolutionFailed,
            SubscriptionConditionType.BundleUnpackFailed,
            SubscriptionConditionType.InstallPlanFailed);

    private static final Set<String> IN_PROGRESS = names(
            SubscriptionReason.Resolving,
            SubscriptionReason.WaitingForCatalog,
            SubscriptionReason.Unpacking,
            SubscriptionReason.Installing,
            SubscriptionReason.Upgrading);

    private static final Set<String> TRANSIENT = names(
            PodFailureReason.QuotaExceeded,
            PodFailureReason.Unschedulable,
            PodFailureReason.ImagePullFailed,
            PodFailureReason.MissingSecret,
            PodFailureReason.MissingConfigMap,
            PodFailureReason.PodSetupFailed,
            PodFailureReason.MissingPermission,
            PodFailureReason.ProbeFailed,
            PodFailureReason.CrashLoop,
            CsvReason.ComponentUnhealthy);

    /** What a caller that waits for the operator can expect. */
    public enum Readiness {
        READY,
        IN_PROGRESS,
        /**
         * Its pods are not running, for a reason that is often transient, such as a missing node or Secret or a failed
         * pull.
         */
        TRANSIENT_FAILURE,
        NEEDS_APPROVAL,
        FAILED
    }

    /**
     * Computes the health from the manager's latest resolution.
     *
     * @param csvs the installed CSV, then those that it replaces
     * @param blocker what prevents the Subscription from getting the InstallPlan that it needs
     * @param plan its unfinished InstallPlan
     * @param planOnlyUpgrades whether the operator has everything that it needs without that InstallPlan
     */
    public static OperatorHealth assess(
            Subscription subscription,
            List<ClusterServiceVersion> csvs,
            Optional<Problem> blocker,
            Optional<InstallPlan> plan,
            boolean planOnlyUpgrades) {
        // An upgrade may be left unapproved on purpose, so the running release determines the health.
        Optional<InstallPlan> optional =
                plan.filter(open -> planOnlyUpgrades && open.isIn(InstallPlanPhase.RequiresApproval));
        Optional<Problem> problem = blocker.or(
                () -> plan.filter(open -> optional.isEmpty()).map(open -> planState(subscription, open, csvs)));
        if (problem.isPresent()) {
            return notReady(problem.get(), csvs);
        }
        OperatorHealth health = ofCsvs(csvs);
        Stream<String> warnings = health.isReady()
                ? Stream.concat(
                        approvalTypo(subscription).stream(), UpgradeAnnotations.invalidValues(subscription).stream())
                : Stream.empty();
        String message = Stream.concat(
                        Stream.concat(
                                Stream.of(health.state.message()),
                                optional.map(open -> awaitsApproval(subscription, open)).stream()),
                        warnings)
                .collect(Collectors.joining("; "));
        return new OperatorHealth(health.status, health.readiness, new Problem(health.state.reason(), message, ""));
    }

    /**
     * Reads the health from stored objects, whether jolm or upstream OLM wrote their status.
     *
     * @param subscription empty for a CSV that has none
     * @param csvs newest first; empty if the caller is not allowed to list CSVs
     */
    public static OperatorHealth of(Optional<Subscription> subscription, Optional<List<ClusterServiceVersion>> csvs) {
        List<ClusterServiceVersion> visible = csvs.orElse(List.of());
        Optional<Condition> ready = subscription.flatMap(found -> found.condition(SubscriptionConditionType.Ready));
        if (subscription.filter(Resource::isDeleting).isPresent()
                || (ready.isEmpty() && !visible.isEmpty() && visible.get(0).isDeleting())) {
            return new OperatorHealth(
                    OperatorHealthStatus.Removing,
                    Readiness.IN_PROGRESS,
                    new Problem(CsvPhase.Deleting, "it is being removed"));
        }
        if (ready.isEmpty()) {
            return withoutReady(subscription, csvs);
        }
        return subscription
                .flatMap(found -> found.trueCondition(SubscriptionConditionType.StorageMigrationBlocked))
                .filter(any -> ready.get().holds())
                .map(blocked -> new OperatorHealth(OperatorHealthStatus.Degraded, Readiness.READY, blocked.problem()))
                .orElseGet(() -> ofReady(ready.get(), visible));
    }

    /** For a caller that has just changed the Subscription: {@code Ready} is ignored until it reflects that change. */
    public static OperatorHealth afterChange(Subscription subscription, List<ClusterServiceVersion> csvs) {
        return subscription
                .condition(SubscriptionConditionType.Ready)
                .filter(ready ->
                        ready.observedGeneration() == null || ready.observedGeneration() >= subscription.generation())
                .filter(ready -> ObservedAnnotations.areCurrent(subscription))
                .map(ready -> whileWaiting(subscription, ready, csvs))
                .orElseGet(() -> notReady(new Problem(SubscriptionReason.Resolving, "waiting for the manager"), csvs));
    }

    /** The command that approves an InstallPlan. */
    public static String approveCommand(InstallPlan plan) {
        return "kubectl -n " + plan.namespace() + " patch installplan " + plan.name()
                + " --type merge -p '{\"spec\":{\"approved\":true}}'";
    }

    /** Adds why an install or upgrade that is in progress is not advancing. */
    public OperatorHealth delayedBy(Problem delay) {
        return readiness == Readiness.IN_PROGRESS
                ? new OperatorHealth(
                        status, readiness, new Problem(state.reason(), state.message() + ". " + delay.message()))
                : this;
    }

    public boolean isReady() {
        return readiness == Readiness.READY;
    }

    public Condition readyCondition() {
        return Condition.of(SubscriptionConditionType.Ready, isReady(), state.reason(), state.message());
    }

    /** A caller waits for a release of its own choice, which may be one step on the way to the pin. */
    private static OperatorHealth whileWaiting(
            Subscription subscription, Condition ready, List<ClusterServiceVersion> csvs) {
        if (ready.hasReason(SubscriptionReason.OutsidePin)) {
            return healthy(new Problem(SubscriptionReason.Succeeded, ready.message()));
        }
        // Patches that do not fit the running release may be meant for the one that awaits approval.
        return ready.hasReason(SubscriptionReason.InvalidPatch)
                        && subscription
                                .trueCondition(SubscriptionConditionType.InstallPlanPending)
                                .isPresent()
                ? notReady(new Problem(SubscriptionReason.RequiresApproval, ready.message()), csvs)
                : ofReady(ready, csvs);
    }

    private static OperatorHealth ofReady(Condition ready, List<ClusterServiceVersion> csvs) {
        return ready.holds() ? healthy(ready.problem()) : notReady(ready.problem(), csvs);
    }

    private static OperatorHealth withoutReady(
            Optional<Subscription> subscription, Optional<List<ClusterServiceVersion>> csvs) {
        List<Condition> conditions = subscription.stream()
                .flatMap(found -> found.status().conditions().stream())
                .filter(Condition::holds)
                .toList();
        List<ClusterServiceVersion> visible = csvs.orElse(List.of());
        Optional<Problem> failure = conditions.stream()
                .filter(condition -> UPSTREAM_FAILURES.stream().anyMatch(condition::hasType))
                .map(condition -> new Problem(condition.type(), condition.message(), ""))
                .findFirst()
                // Nothing indicates that the missing requirements are being installed.
                .or(() -> visible.stream()
                        .limit(1)
                        .filter(csv -> csv.hasReason(CsvReason.RequirementsNotMet))
                        .map(csv -> new Problem(CsvReason.RequirementsNotMet, describe(csv)))
                        .findFirst());
        if (failure.isPresent()) {
            return notReady(failure.get(), visible);
        }
        if (csvs.isEmpty()) {
            return new OperatorHealth(
                    OperatorHealthStatus.Unknown,
                    Readiness.IN_PROGRESS,
                    new Problem("Forbidden", "you do not have permission to read its ClusterServiceVersion", ""));
        }
        boolean awaitsApproval = conditions.stream()
                .anyMatch(condition -> condition.hasType(SubscriptionConditionType.InstallPlanPending)
                        && condition.hasReason(InstallPlanPhase.RequiresApproval));
        return awaitsApproval && visible.isEmpty()
                ? notReady(new Problem(SubscriptionReason.RequiresApproval, "its InstallPlan awaits approval"), visible)
                : withCsvReason(ofCsvs(visible), visible);
    }

    /** With no {@code Ready} condition to agree with, the CSV's own reason is the one that users see in kubectl. */
    private static OperatorHealth withCsvReason(OperatorHealth health, List<ClusterServiceVersion> csvs) {
        return csvs.stream()
                .limit(1)
                .filter(csv -> !csv.status().reason().isEmpty()
                        && DeploymentProblemAnnotation.of(csv).isEmpty())
                .map(csv -> new OperatorHealth(
                        health.status,
                        health.readiness,
                        new Problem(csv.status().reason(), health.state.message(), "")))
                .findFirst()
                .orElse(health);
    }

    private static OperatorHealth ofCsvs(List<ClusterServiceVersion> csvs) {
        if (csvs.isEmpty()) {
            return notReady(new Problem(SubscriptionReason.Resolving, "no release has been chosen yet"), csvs);
        }
        ClusterServiceVersion csv = csvs.get(0);
        SubscriptionReason progress = csvs.size() > 1 ? SubscriptionReason.Upgrading : SubscriptionReason.Installing;
        if (csv.isDeleting()) {
            return notReady(new Problem(progress, csv.name() + " is being deleted, and will be installed again"), csvs);
        }
        if (csv.hasReason(CsvReason.ScaledToZero)) {
            return notReady(new Problem(CsvReason.ScaledToZero, describe(csv)), csvs);
        }
        if (csv.isIn(CsvPhase.Succeeded)) {
            return csvs.size() > 1
                    ? notReady(new Problem(progress, csvs.get(1).name() + " is being removed"), csvs)
                    : healthy(new Problem(
                            SubscriptionReason.Succeeded,
                            csv.name() + " is running"
                                    + CsvComponentHealth.noteIn(csv.status().message())
                                            .map(note -> "; " + note)
                                            .orElse("")));
        }
        String reason = DeploymentProblemAnnotation.of(csv)
                .map(found -> found.problem().reason())
                .orElse(csv.isIn(CsvPhase.Failed) ? csv.status().reason() : progress.name());
        return notReady(new Problem(reason, describe(csv), ""), csvs);
    }

    private static OperatorHealth healthy(Problem state) {
        return new OperatorHealth(OperatorHealthStatus.Healthy, Readiness.READY, state);
    }

    /** An unknown reason counts as a failure. */
    public static OperatorHealth notReady(Problem state, List<ClusterServiceVersion> csvs) {
        boolean running = !csvs.isEmpty() && csvs.get(0).isIn(CsvPhase.Succeeded);
        if (state.hasReason(SubscriptionReason.RequiresApproval)) {
            return new OperatorHealth(OperatorHealthStatus.NeedsApproval, Readiness.NEEDS_APPROVAL, state);
        }
        if (IN_PROGRESS.contains(state.reason())) {
            boolean upgrading = (running && !state.hasReason(SubscriptionReason.Installing))
                    || csvs.size() > 1
                    || state.hasReason(SubscriptionReason.Upgrading);
            return new OperatorHealth(
                    upgrading ? OperatorHealthStatus.Upgrading : OperatorHealthStatus.Installing,
                    Readiness.IN_PROGRESS,
                    state);
        }
        return new OperatorHealth(
                running || state.hasReason(CsvReason.ScaledToZero)
                        ? OperatorHealthStatus.Degraded
                        : OperatorHealthStatus.Failed,
                TRANSIENT.contains(state.reason()) ? Readiness.TRANSIENT_FAILURE : Readiness.FAILED,
                state);
    }

    private static Problem planState(Subscription subscription, InstallPlan plan, List<ClusterServiceVersion> csvs) {
        if (plan.isIn(InstallPlanPhase.RequiresApproval)) {
            return new Problem(SubscriptionReason.RequiresApproval, awaitsApproval(subscription, plan));
        }
        String detail =
                plan.status().message().isEmpty() ? "" : ": " + plan.status().message();
        if (plan.isIn(InstallPlanPhase.Failed)) {
            String reason = plan.condition(InstallPlanConditionType.Obstructed)
                    .map(Condition::reason)
                    .orElse(SubscriptionReason.InstallPlanFailed.name());
            return new Problem(reason, "InstallPlan " + plan.name() + " is blocked" + detail, "");
        }
        boolean upgrade = !csvs.isEmpty()
                && InstallPlanStepConverter.releases(plan.status()).stream()
                        .anyMatch(
                                release -> release.replaces().equals(csvs.get(0).name()));
        return new Problem(
                upgrade ? SubscriptionReason.Upgrading : SubscriptionReason.Installing,
                "InstallPlan " + plan.name() + " is installing "
                        + String.join(", ", plan.spec().clusterServiceVersionNames()) + detail);
    }

    private static String describe(ClusterServiceVersion csv) {
        return csv.name()
                + (csv.status().phase().isEmpty()
                        ? " was just created"
                        : ": " + csv.status().message());
    }

    private static String awaitsApproval(Subscription subscription, InstallPlan plan) {
        return "the InstallPlan for " + String.join(", ", plan.spec().clusterServiceVersionNames()) + " awaits approval"
                + InstallPlanApprovalHold.of(plan)
                        .map(hold -> ". " + hold.message() + ". To approve it")
                        .orElse("") + ": " + approveCommand(plan)
                + ApprovalAnnotation.whyNotApproved(
                                subscription,
                                plan,
                                plan.annotation(InstallPlanFingerprint.ANNOTATION)
                                        .orElse(""))
                        .map(why -> ". " + why)
                        .orElse("")
                + ReviewedPlanFingerprints.holdMessage(plan)
                        .map(why -> ". It is held because " + why)
                        .orElse("")
                + (plan.status().message().isEmpty()
                        ? ""
                        : ". It would currently fail: " + plan.status().message());
    }

    private static Optional<String> approvalTypo(Subscription subscription) {
        String approval = subscription.spec().installPlanApproval();
        return List.of("", InstallPlan.AUTOMATIC, InstallPlan.MANUAL).contains(approval)
                ? Optional.empty()
                : Optional.of("spec.installPlanApproval \"" + approval
                        + (subscription.needsApproval()
                                ? "\" is treated as Manual; use Manual or Automatic"
                                : "\" is treated as Automatic; use Manual to require approval for upgrades"));
    }

    private static Set<String> names(Enum<?>... reasons) {
        return Stream.of(reasons).map(Enum::name).collect(Collectors.toUnmodifiableSet());
    }
}
