package dev.jolm.manager.v0.csv;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvComponentHealth;
import dev.jolm.engine.csv.CsvComponentHealth.Finding;
import dev.jolm.engine.csv.CsvObservedState;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.csv.CsvRequirementChecker;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.engine.csv.CsvStateMachine;
import dev.jolm.engine.csv.CsvTransition;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.csv.DeploymentRolloutChecker;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.group.OperatorGroupMembership;
import dev.jolm.engine.group.UpgradeableConditionEvaluator;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.manager.v0.diagnosis.PodFailureCache;
import dev.jolm.manager.v0.group.OperatorGroupMembershipResolver;
import dev.jolm.manager.v0.install.CsvReconcileContext;
import dev.jolm.manager.v0.webhook.OwnedApiServiceChecker;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Runs the state machine for one CSV until the state is stable, observing the cluster again after each action. */
final class CsvStateMachineRunner {
    private static final int MAX_STEPS = 50;
    private static final CsvComponentHealth UNOBSERVED = new CsvComponentHealth(Finding.UNSETTLED, "");

    private final CsvReconcileContext context;
    private final EventRecorder eventRecorder;
    private final ClusterServiceVersion csv;
    private final OperatorGroupMembership membership;
    private final Optional<OperatorGroup> group;
    private final Optional<CsvState> validationFailure;
    private final CachedCsvRequirementLookup clusterView;
    private final List<CsvStatus.Requirement> requirements;
    private final Optional<String> missingRbac;
    private final Optional<CsvInstaller> installer;
    private final CsvStatusWriter statusWriter;
    private final Instant startTime;
    private Optional<CsvInstallException> failure = Optional.empty();
    private Optional<CsvState> failureState = Optional.empty();
    private boolean attempted;

    CsvStateMachineRunner(
            CsvReconcileContext context,
            OperatorGroupMembership membership,
            OperatorGroupMembershipResolver members,
            CachedCsvRequirementLookup clusterView,
            CsvSettingsDecision settings,
            PodFailureCache failureCache,
            EventRecorder eventRecorder) {
        this.context = context;
        this.eventRecorder = eventRecorder;
        this.csv = context.csv();
        this.startTime = context.clock().instant();
        this.membership = membership;
        this.group = membership instanceof OperatorGroupMembership.Member member
                ? Optional.of(member.group())
                : Optional.empty();
        this.validationFailure = CsvValidator.of(csv).or(settings::failure);
        this.clusterView = clusterView;
        this.requirements = CsvRequirementChecker.of(csv, context.lineage(), clusterView);
        this.missingRbac = group.filter(found -> !CsvPhaseHistory.hasStarted(csv))
                .flatMap(found -> members.missingRbac(csv, found));
        this.installer = group.filter(found -> validationFailure.isEmpty())
                .map(found -> new CsvInstaller(context, found, settings.overrides(), failureCache));
        this.statusWriter = new CsvStatusWriter(csv);
    }

    Requeue run() {
        CsvObservedState csvObservation = observe();
        CsvTransition csvTransition = CsvStateMachine.next(statusWriter.now(), csvObservation);
        for (int steps = 0;
                !csvTransition.state().equals(statusWriter.now())
                        || csvTransition.action() == CsvTransition.Action.INSTALL;
                steps++) {
            if (steps == MAX_STEPS) {
                throw new IllegalStateException(
                        csv.describe() + " did not reach a stable state; its last state was " + statusWriter.now());
            }
            statusWriter.enter(csvTransition.state());
            if (csvTransition.action() == CsvTransition.Action.INSTALL) {
                install();
                csvObservation = observe();
            }
            csvTransition = CsvStateMachine.next(statusWriter.now(), csvObservation);
        }
        CsvTransition.Action action = csvTransition.action();
        IndependentWriteRunner.run(this::report, () -> {
            if (action == CsvTransition.Action.STOP) {
                CsvResourceCleaner.stop(context);
            } else if (action == CsvTransition.Action.DELETE) {
                context.writer().delete(csv);
            }
        });
        failure.ifPresent(CsvInstallException::rethrowIfTransient);
        Optional<Instant> held = statusWriter.heldUntil(startTime);
        return held.isPresent() ? Requeue.after(Duration.between(startTime, held.get())) : next(csvObservation);
    }

    private CsvObservedState observe() {
        CsvComponentHealth health = installer.map(CsvInstaller::health).orElseGet(this::availability);
        List<String> unmet = requirements.stream()
                .filter(one -> !CsvRequirementChecker.isMet(one))
                .map(CsvStatus.Requirement::name)
                .toList();
        boolean failsForward = context.olm().groups.in(csv.namespace()).stream().anyMatch(OperatorGroup::failsForward);
        return new CsvObservedState(
                membership,
                context.lineage()
                        .replacementState(
                                failsForward,
                                unmet,
                                old -> context.olm()
                                        .operatorConditions
                                        .get(old.key())
                                        .flatMap(UpgradeableConditionEvaluator::blockingReason)),
                validationFailure,
                CsvRequirementChecker.summary(requirements),
                context.lineage().crdConflict().or(new OwnedApiServiceChecker(context)::conflict),
                missingRbac,
                health,
                failureState,
                attempted && !health.needsWrites(),
                installDeadline()
                        .filter(deadline -> !context.clock().instant().isBefore(deadline))
                        .isPresent());
    }

    /** The Deployments' health, for a CSV whose objects cannot be rendered until its OperatorGroup is fixed. */
    private CsvComponentHealth availability() {
        if (!(membership instanceof OperatorGroupMembership.Waiting waiting)
                || waiting.reason().equals(OperatorGroupLookupResult.NOT_READY)) {
            return UNOBSERVED;
        }
        return CsvComponentHealth.worst(csv.spec().deployments().stream()
                .map(entry -> context.builtIn()
                        .deployments
                        .get(csv.namespace(), entry.name())
                        .map(DeploymentRolloutChecker::of)
                        .orElseGet(() -> new CsvComponentHealth(
                                Finding.DEPLOYMENT_MISSING, "Deployment " + entry.name() + " is missing"))));
    }

    private void install() {
        attempted = true;
        try {
            installer.orElseThrow().install();
        } catch (CsvInstallException e) {
            failure = Optional.of(e);
            failureState = Optional.of(e.stateAfter(statusWriter.now()));
        }
    }

    /** A retry that makes no progress is not recorded, and a transient error never overwrites a permanent one. */
    private void report() {
        if (statusWriter.heldUntil(startTime).isPresent()) {
            return;
        }
        if (statusWriter.start().isRejectedInstall()
                && failure.filter(CsvInstallException::isTransient).isPresent()) {
            return;
        }
        if (statusWriter.isRoundTrip()
                && (failure.isPresent()
                        || installer.filter(CsvInstaller::isUpToDate).isEmpty())) {
            statusWriter.keepOnlyLastState();
        }
        statusWriter.report(
                context.writer(),
                eventRecorder,
                context.clock(),
                requirements,
                installer.flatMap(found -> found.certificates().issued()));
    }

    /**
     * Requeues with backoff where no watch event would signal that a rejected write can now succeed or that discovery
     * has changed.
     */
    private Requeue next(CsvObservedState csvObservation) {
        boolean awaitsDiscovery = !csv.spec().ownedApiServices().isEmpty()
                && statusWriter.now().phase() != CsvPhase.Succeeded
                && csvObservation.health().finding().compareTo(Finding.DISCOVERY_FAILED) >= 0;
        if (failure.isPresent()
                || installer.filter(CsvInstaller::hasContestedWrites).isPresent()
                || csvObservation.conflict().isPresent()
                || awaitsDiscovery
                || (csvObservation.unmet().isPresent() && clusterView.askedServer())) {
            return Requeue.BACK_OFF;
        }
        Instant now = context.clock().instant();
        Stream<Instant> timeout = statusWriter.now().phase() == CsvPhase.Installing
                ? context.olm().csvs.get(csv.key()).flatMap(CsvStateMachineRunner::installDeadline).stream()
                : Stream.empty();
        return Stream.of(
                        timeout,
                        new OwnedApiServiceChecker(context).deadlines(),
                        installer.stream().flatMap(found -> found.certificates().renewals()))
                .flatMap(Function.identity())
                .filter(startTime::isBefore)
                .min(Comparator.naturalOrder())
                .map(due -> Requeue.after(Duration.between(now, due)))
                .orElse(Requeue.ON_CHANGE);
    }

    /** Empty if this reconcile changed the phase, because the timeout then starts again. */
    private Optional<Instant> installDeadline() {
        return statusWriter.hasChangedPhase() ? Optional.empty() : installDeadline(csv);
    }

    private static Optional<Instant> installDeadline(ClusterServiceVersion csv) {
        return KubeTimeFormat.parse(csv.status().lastTransitionTime())
                .filter(since -> csv.isIn(CsvPhase.Installing))
                .map(since -> since.plus(CsvStateMachine.INSTALL_TIMEOUT));
    }
}
