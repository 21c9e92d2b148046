package dev.jolm.manager.v0.plan;

import dev.jolm.api.Backoff;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanConditionType;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.group.OperatorGroupLookupResult;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.kube.write.ProgressWriteThrottle;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Reconciles each InstallPlan from approval to {@code Complete}. Every failure is retried. */
public final class InstallPlanReconciler implements Reconciler {
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(2));

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final BundleStore store;

    private final InstallPlanPreflightChecker preflight;
    private final ManagerMetrics metrics;
    private final InstallPlanWatchEventMapper planTriggers;
    private final Map<ObjectKey, Instant> lastProgressWrites = new ConcurrentHashMap<>();
    private Consumer<ObjectKey> wake = key -> {};

    public InstallPlanReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            BundleStore store,
            InstallPlanPreflightChecker preflight,
            ManagerMetrics metrics) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.store = store;

        this.preflight = preflight;
        this.metrics = metrics;
        this.planTriggers = new InstallPlanWatchEventMapper(olm, rbac, builtIn, store);
    }

    @Override
    public String name() {
        return "plan";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(8);
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.HIGH;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        planTriggers.watch(triggers);
        wake = key -> triggers.wake(key, "a bundle pull");
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        planTriggers.forgetUnlessStalled(key);
        lastProgressWrites
                .values()
                .removeIf(last ->
                        ProgressWriteThrottle.heldUntil(last, clock.instant()).isEmpty());
        try (NonBlockingBundleReader bundles = store.readerFor(name(), key, () -> wake.accept(key))) {
            return olm.plans
                    .get(key)
                    .filter(plan -> !plan.isDeleting() && !plan.isComplete())
                    .map(plan -> sync(plan, bundles))
                    .orElse(Requeue.ON_CHANGE);
        }
    }

    private Requeue sync(InstallPlan plan, NonBlockingBundleReader bundles) {
        if (InstallPlanStepConverter.isHandMade(plan)) {
            report(
                    plan,
                    new InstallPlanStatusBuilder(plan, new InstallPlanStepTracker(plan), null, clock.instant())
                            .handMade());
            return Requeue.ON_CHANGE;
        }
        return isRunnable(plan) ? advance(plan, bundles) : Requeue.ON_CHANGE;
    }

    private boolean isRunnable(InstallPlan plan) {
        List<ResolvedRelease> releases = InstallPlanStepConverter.releases(plan.status());
        return !releases.isEmpty()
                && preconditions(plan).approvalTermsUnchanged()
                && releases.stream().noneMatch(release -> store.isCatalogLoading(release.bundle()));
    }

    private Requeue advance(InstallPlan plan, NonBlockingBundleReader bundles) {
        var progress = new InstallPlanStepTracker(plan);
        OperatorGroupLookupResult choice =
                OperatorGroupLookupResult.of(plan.namespace(), olm.groups.in(plan.namespace()));
        if (choice instanceof OperatorGroupLookupResult.Unusable unusable) {
            return unusable.reason().equals(OperatorGroupLookupResult.NOT_READY)
                    ? Requeue.ON_CHANGE
                    : report(
                            plan,
                            new InstallPlanStatusBuilder(plan, progress, null, clock.instant())
                                    .held(
                                            unusable.message(),
                                            preconditions(plan).isApproved(),
                                            false));
        }
        OperatorGroup group = ((OperatorGroupLookupResult.Usable) choice).group();
        var statuses =
                new InstallPlanStatusBuilder(plan, progress, group.status().serviceAccountRef(), clock.instant());
        if (preconditions(plan).isUnwanted()) {
            return holdUnwanted(plan, statuses);
        }
        Optional<String> migrations = runningMigrations(plan);
        if (migrations.isPresent() && preconditions(plan).isApproved()) {
            return report(plan, statuses.migrating(migrations.get()));
        }
        try {
            List<RenderedRelease> releases =
                    RenderedRelease.allOf(InstallPlanStepConverter.releases(plan.status()), bundles::read, group);
            return attempt(
                    preflight.contextOf(
                            plan,
                            group,
                            preconditions(plan).subscriptions(),
                            releases,
                            progress,
                            new InstallPlanExecutionContext.EarlierSteps()),
                    statuses);
        } catch (BundlePendingException e) {
            // A failed InstallPlan keeps its cause until the next attempt has a result.
            return e.isDelayed()
                            && !plan.isIn(InstallPlanPhase.Failed)
                            && preconditions(plan).isApproved()
                    ? report(plan, statuses.held(e.getMessage(), true, false))
                    : Requeue.PENDING;
        } catch (BundleUnavailableException e) {
            return reportFindings(plan, statuses, List.of(e.finding()));
        } catch (RuntimeException | StackOverflowError e) {
            if (!(e instanceof ApiException error && error.isConflict())) {
                report(
                        plan,
                        statuses.held(
                                "retrying after an error: " + e.getMessage(),
                                preconditions(plan).isApproved(),
                                progress.hasWritten()));
            }
            throw e;
        }
    }

    /**
     * The progress of the storage migrations of the plan's CRDs. Preflight is skipped while they run, because it would
     * read all objects for nothing.
     */
    private Optional<String> runningMigrations(InstallPlan plan) {
        return plan.status().plan().stream()
                .filter(step -> step.hasStatus(StepStatus.Unknown)
                        && step.resource().kind().equals(BuiltInTypes.CRD.kind()))
                .flatMap(step ->
                        builtIn.crds.get(ObjectKey.cluster(step.resource().name())).stream())
                .filter(crd -> crd.annotation(Crd.STORAGE_PROBLEM).isEmpty() && !crd.isDeleting())
                .flatMap(crd -> StorageMigrationProgress.of(crd).map(migration -> migration.describe(crd)).stream())
                .distinct()
                .reduce((one, other) -> one + "; " + other);
    }

    private Requeue attempt(InstallPlanExecutionContext context, InstallPlanStatusBuilder statuses) {
        PreflightResult checked = preflight.run(context);
        // Check again, because preflight can take a long time.
        InstallPlanApprovalCheck preconditions = preconditions(context.plan());
        if (!preconditions.approvalTermsUnchanged()) {
            return Requeue.ON_CHANGE;
        }
        if (preconditions.isUnwanted()) {
            return holdUnwanted(context.plan(), statuses);
        }
        InstallPlan listed = checked.findings().isEmpty()
                ? preconditions.listRemovedFields(checked.removedFields())
                : context.plan();
        InstallPlan plan = preconditions(listed)
                .followApprovalAnnotation(context, checked.removedFields().isPresent());
        if (!checked.findings().isEmpty()) {
            return reportFindings(plan, statuses, checked.findings());
        }
        if (!preconditions(plan).isApproved()) {
            Requeue requeue = reportFindings(plan, statuses, List.of());
            // Custom resources are not watched, and a user can clear the affected fields at any time, so poll.
            return checked.removedFields().isEmpty()
                    ? requeue
                    : retryAfter(KubeTimeFormat.parse(plan.text("/metadata/creationTimestamp")));
        }
        if (!checked.objections().isEmpty()) {
            return reportFindings(plan, statuses, checked.objections());
        }
        try {
            return execute(plan, new InstallPlanExecutor(context, eventRecorder, checked.crds(), metrics), statuses);
        } catch (InstallPlanStoppedException e) {
            planTriggers.stalledBy(plan.key(), List.of(e.finding()));
            return report(
                    plan,
                    statuses.failed(List.of(e.finding()), context.progress().hasWritten()));
        }
    }

    private Requeue execute(InstallPlan plan, InstallPlanExecutor executor, InstallPlanStatusBuilder statuses) {
        if (executor.startMigrations()) {
            return runningMigrations(plan)
                    .map(progress -> report(plan, statuses.migrating(progress)))
                    .orElse(Requeue.BACK_OFF);
        }
        if (!plan.isIn(InstallPlanPhase.Installing) && plan.status().startTime().isEmpty()) {
            writer.status(plan, statuses.installing());
        }
        if (cached(plan).isEmpty()) {
            return Requeue.ON_CHANGE;
        }
        executor.run();
        if (!statuses.progress().isWaiting()) {
            return report(plan, statuses.complete());
        }
        return heldUntil(plan)
                .map(due -> Requeue.after(Duration.between(clock.instant(), due)))
                .orElseGet(() -> {
                    lastProgressWrites.put(plan.key(), clock.instant());
                    return report(plan, statuses.installing());
                });
    }

    /** CRDs are established one by one, which is not worth a status write each. */
    private Optional<Instant> heldUntil(InstallPlan plan) {
        return plan.isIn(InstallPlanPhase.Installing)
                        && plan.status().message().isEmpty()
                        && InstallPlanWatchEventMapper.isWaiting(plan)
                ? Optional.ofNullable(lastProgressWrites.get(plan.key()))
                        .flatMap(last -> ProgressWriteThrottle.heldUntil(last, clock.instant()))
                : Optional.empty();
    }

    private Requeue holdUnwanted(InstallPlan plan, InstallPlanStatusBuilder statuses) {
        return report(
                plan,
                statuses.held(
                        "no Subscription requests these releases any more",
                        preconditions(plan).isApproved(),
                        false));
    }

    private Requeue reportFindings(
            InstallPlan plan, InstallPlanStatusBuilder statuses, List<InstallPlanProblem> findings) {
        planTriggers.stalledBy(plan.key(), findings);
        return report(
                plan,
                preconditions(plan).isApproved()
                        ? statuses.failed(findings, !plan.status().startTime().isEmpty())
                        : statuses.awaitingApproval(findings));
    }

    /**
     * Writes the status. Not every cause can be watched, so an obstructed plan is also retried with exponential
     * backoff.
     */
    private Requeue report(InstallPlan plan, InstallPlan.Status status) {
        writer.status(cached(plan).orElse(plan), status);
        Optional<Condition> obstructed = Condition.find(status.conditions(), InstallPlanConditionType.Obstructed);
        if (obstructed.isEmpty()) {
            return Requeue.ON_CHANGE;
        }
        if (!status.message().equals(plan.status().message())) {
            eventRecorder.warning(plan, obstructed.get().reason(), status.message());
        }
        return retryAfter(KubeTimeFormat.parse(obstructed.get().lastTransitionTime()));
    }

    private Requeue retryAfter(Optional<Instant> waitingSince) {
        Duration waited = Duration.between(waitingSince.orElse(clock.instant()), clock.instant());
        return Requeue.after(RETRY.delayAfter(waited));
    }

    /** The cached plan with the same UID, or empty if it has been deleted. */
    private Optional<InstallPlan> cached(InstallPlan plan) {
        return olm.plans.get(plan.key()).filter(now -> now.uid().equals(plan.uid()));
    }

    private InstallPlanApprovalCheck preconditions(InstallPlan plan) {
        return new InstallPlanApprovalCheck(olm, writer, plan);
    }
}
