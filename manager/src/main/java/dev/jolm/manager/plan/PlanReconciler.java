package dev.jolm.manager.plan;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.bundle.BundleObjects;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.group.Members;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.model.Backoff;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Times;
import dev.jolm.model.Types;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.InstallPlanConditionType;
import dev.jolm.model.api.InstallPlanPhase;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.group.GroupChoice;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.plan.Terms;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/** Takes each InstallPlan from approval to {@code Complete}. No failure is final. */
public final class PlanReconciler implements Reconciler {
    private static final Backoff RETRY = new Backoff(Duration.ofSeconds(2), Duration.ofMinutes(2));

    private final Cluster cluster;
    private final BundleStore store;
    private final BundleObjects objects;
    private final Members members;
    private final Metrics metrics;
    private final Function<Boolean, List<InstallPlan>> byStalled;
    // Each plan is attempted after a start, which fills this again.
    private final Map<Key, List<Finding>> lastFindings = new ConcurrentHashMap<>();

    public PlanReconciler(Cluster cluster, BundleStore store, BundleObjects objects, Members members, Metrics metrics) {
        this.members = members;
        this.cluster = cluster;
        this.store = store;
        this.objects = objects;
        this.metrics = metrics;
        this.byStalled = cluster.plans.index(plan -> List.of(isStalled(plan)));
    }

    @Override
    public String name() {
        return "plan";
    }

    @Override
    public int workers() {
        return 8;
    }

    @Override
    public boolean advancesInstalls() {
        return true;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                cluster.plans,
                (before, after) -> before.generation() != after.generation()
                        || !before.annotations().equals(after.annotations())
                        || !before.owners().equals(after.owners())
                        || Steps.releases(before.status()).isEmpty()
                        || (isWaiting(after) && !isWaiting(before)),
                plan -> List.of(plan.key()));
        triggers.on(cluster.groups, group -> cluster.plans.keysIn(group.namespace()));
        triggers.on(
                cluster.subscriptions,
                (before, after) -> before.generation() != after.generation()
                        || !before.annotations().equals(after.annotations()),
                subscription -> cluster.plans.keysIn(subscription.namespace()));
        triggers.on(cluster.groups, group -> stalled(plan -> awaits(plan, Finding.Awaited.operatorGroup(group.key()))));
        store.onCatalogChange(catalog -> cluster.plans.all().stream()
                .filter(plan ->
                        !plan.isComplete() && plan.status().catalogSources().contains(catalog.name()))
                .forEach(plan -> triggers.wake(plan.key(), "CatalogSource " + catalog)));
        triggers.on(
                cluster.crds,
                crd -> stalled(plan -> mentions(plan, crd.name())
                        || awaits(plan, Finding.Awaited.apiGroup(Crd.of(crd).group()))));
        for (Cache<KubeObject> cache :
                List.of(cluster.roles, cluster.roleBindings, cluster.clusterRoles, cluster.clusterRoleBindings)) {
            triggers.on(
                    cache,
                    rbac -> stalled(plan ->
                            (rbac.namespace().isEmpty() || rbac.namespace().equals(plan.namespace()))
                                    && (mentions(plan, rbac.name())
                                            || (plan.status().attenuatedServiceAccountRef() != null
                                                    && !Ownership.isFromBundle(rbac)))));
        }
    }

    @Override
    public Next reconcile(Key key) {
        if (cluster.plans.get(key).filter(PlanReconciler::isStalled).isEmpty()) {
            lastFindings.remove(key);
        }
        return cluster.plans
                .get(key)
                .filter(plan -> !plan.isDeleting() && !plan.isComplete() && isRunnable(plan))
                .map(this::advance)
                .orElse(Next.ON_CHANGE);
    }

    private boolean isRunnable(InstallPlan plan) {
        List<Release> releases = Steps.releases(plan.status());
        return !releases.isEmpty()
                && Terms.hold(plan, cluster.subscriptions.in(plan.namespace()))
                && releases.stream().noneMatch(release -> store.isOnItsWay(release.bundle()));
    }

    private Next advance(InstallPlan plan) {
        var progress = new Progress(plan);
        GroupChoice choice = GroupChoice.of(plan.namespace(), cluster.groups.in(plan.namespace()));
        if (choice instanceof GroupChoice.Unusable unusable) {
            return unusable.reason().equals(GroupChoice.NOT_READY)
                    ? Next.ON_CHANGE
                    : report(
                            plan,
                            new PlanStatuses(plan, progress, null, cluster.now())
                                    .held(unusable.message(), isApproved(plan), false));
        }
        OperatorGroup group = ((GroupChoice.Usable) choice).group();
        var statuses = new PlanStatuses(plan, progress, group.status().serviceAccountRef(), cluster.now());
        if (isUnwanted(plan)) {
            return holdUnwanted(plan, statuses);
        }
        Optional<String> migrations = runningMigrations(plan);
        if (migrations.isPresent() && isApproved(plan)) {
            return report(plan, statuses.migrating(migrations.get()));
        }
        try {
            return attempt(
                    prepare(plan, group, Attempt.subscriptionsOf(plan, cluster), progress, new EarlierSteps()),
                    statuses);
        } catch (BundleUnavailable e) {
            return refuse(plan, statuses, List.of(e.finding()));
        } catch (RuntimeException | Error e) {
            if (!(e instanceof ApiException refusal && refusal.isConflict())) {
                report(
                        plan,
                        statuses.held(
                                "trying again after an error: " + e.getMessage(),
                                isApproved(plan),
                                progress.hasWritten()));
            }
            throw e;
        }
    }

    /**
     * Checks the plans of an upgrade, each against what those before it would have written, up to the first that would
     * fail. Neither they nor their OperatorGroup and Subscriptions need exist.
     */
    public List<PreflightResult> preflight(
            List<InstallPlan> plans, OperatorGroup group, List<Subscription> subscriptions) {
        List<PreflightResult> results = new ArrayList<>();
        var earlier = new EarlierSteps();
        for (InstallPlan plan : plans) {
            try {
                Attempt attempt = prepare(plan, group, subscriptions, new Progress(plan), earlier);
                var preflight = new Preflight(attempt);
                results.add(preflight.result());
                earlier.add(attempt.releases(), preflight.crds());
            } catch (Stopped e) {
                results.add(new PreflightResult(List.of(e.finding()), Optional.empty(), List.of()));
            }
            if (!results.get(results.size() - 1).findings().isEmpty()) {
                break;
            }
        }
        return results;
    }

    /** The progress of the migrations of a plan's CRDs. While they run, a preflight would read all objects in vain. */
    private Optional<String> runningMigrations(InstallPlan plan) {
        return plan.status().plan().stream()
                .filter(step -> step.status().equals(Steps.UNKNOWN)
                        && step.resource().kind().equals(Types.CRD.kind()))
                .flatMap(step -> cluster.crds.get(Key.cluster(step.resource().name())).stream())
                .filter(crd -> crd.annotation(Crd.STORAGE_PROBLEM).isEmpty() && !crd.isDeleting())
                .flatMap(crd -> StorageMigration.of(crd).map(migration -> migration.describe(crd)).stream())
                .distinct()
                .reduce((one, other) -> one + "; " + other);
    }

    private Attempt prepare(
            InstallPlan plan,
            OperatorGroup group,
            List<Subscription> subscriptions,
            Progress progress,
            EarlierSteps earlier) {
        List<Planned> releases = Steps.releases(plan.status()).stream()
                .map(release -> Planned.of(release, store.read(release.bundle()), group))
                .toList();
        return new Attempt(cluster, objects, members, plan, group, subscriptions, releases, progress, earlier);
    }

    private Next attempt(Attempt attempt, PlanStatuses statuses) {
        InstallPlan plan = attempt.plan();

        try {
            var preflight = new Preflight(attempt);
            // Again, since a preflight may take long.
            if (!Terms.hold(plan, cluster.subscriptions.in(plan.namespace()))) {
                return Next.ON_CHANGE;
            }
            if (isUnwanted(plan)) {
                return holdUnwanted(plan, statuses);
            }
            if (!preflight.findings().isEmpty()) {
                return refuse(plan, statuses, preflight.findings());
            }
            plan = FieldRemovalHold.update(cluster.writer(), plan, preflight.removedFields());
            if (!isApproved(plan)) {
                Next next = refuse(plan, statuses, List.of());
                // Objects are not watched, and their values may be removed at any time.
                return preflight.removedFields().isEmpty()
                        ? next
                        : retryAfter(Times.parse(plan.text("/metadata/creationTimestamp")));
            }
            List<Finding> objections = preflight.crds().stream()
                    .flatMap(crd -> crd.objections().stream())
                    .toList();
            if (!objections.isEmpty()) {
                return refuse(plan, statuses, objections);
            }
            var execution = new Execution(attempt, preflight.crds(), metrics);
            if (execution.startMigrations()) {
                return runningMigrations(plan)
                        .map(progress -> report(attempt.plan(), statuses.migrating(progress)))
                        .orElse(Next.BACK_OFF);
            }
            if (!plan.isIn(InstallPlanPhase.Installing)
                    && plan.status().startTime().isEmpty()) {
                cluster.writer().status(plan, statuses.installing());
            }
            if (cluster.plans
                    .get(plan.key())
                    .filter(now -> now.uid().equals(attempt.plan().uid()))
                    .isEmpty()) {
                return Next.ON_CHANGE;
            }
            execution.run();
            return report(plan, attempt.progress().isWaiting() ? statuses.installing() : statuses.complete());
        } catch (Stopped e) {
            lastFindings.put(plan.key(), List.of(e.finding()));
            return report(
                    plan,
                    statuses.failed(List.of(e.finding()), attempt.progress().hasWritten()));
        }
    }

    private boolean isUnwanted(InstallPlan plan) {
        return plan.status().startTime().isEmpty() && !Attempt.isWanted(plan, cluster);
    }

    private Next holdUnwanted(InstallPlan plan, PlanStatuses statuses) {
        return report(plan, statuses.held("no Subscription asks for these releases any more", isApproved(plan), false));
    }

    private Next refuse(InstallPlan plan, PlanStatuses statuses, List<Finding> findings) {
        lastFindings.put(plan.key(), findings);
        return report(
                plan,
                isApproved(plan)
                        ? statuses.failed(findings, !plan.status().startTime().isEmpty())
                        : statuses.awaitingApproval(findings));
    }

    /** A Subscription that has turned Manual holds its plan even before the plan's spec says so. */
    private boolean isApproved(InstallPlan plan) {
        boolean turnedManual = !plan.spec().approval().equals(InstallPlan.MANUAL)
                && Attempt.subscriptionsOf(plan, cluster).stream().anyMatch(Subscription::needsApproval);
        boolean begun = !plan.status().startTime().isEmpty()
                && RemovedFields.listedOn(plan).isEmpty();
        return begun || (plan.spec().approved() && !turnedManual);
    }

    /** Not every cause can be watched, so an obstructed plan is also tried again, each time after as long as it has waited. */
    private Next report(InstallPlan plan, InstallPlan.Status status) {
        cluster.writer()
                .status(
                        cluster.plans
                                .get(plan.key())
                                .filter(now -> now.uid().equals(plan.uid()))
                                .orElse(plan),
                        status);
        Optional<Condition> obstacle = Condition.find(status.conditions(), InstallPlanConditionType.Obstructed);
        if (obstacle.isEmpty()) {
            return Next.ON_CHANGE;
        }
        if (!status.message().equals(plan.status().message())) {
            cluster.events().warning(plan, obstacle.get().reason(), status.message());
        }
        return retryAfter(Times.parse(obstacle.get().lastTransitionTime()));
    }

    private Next retryAfter(Optional<Instant> waitingSince) {
        Duration waited = Duration.between(waitingSince.orElse(cluster.now()), cluster.now());
        return Next.after(RETRY.delayAfter(waited));
    }

    private List<Key> stalled(Predicate<InstallPlan> concerned) {
        return byStalled.apply(true).stream()
                .filter(concerned)
                .map(Resource::key)
                .toList();
    }

    private boolean awaits(InstallPlan plan, Finding.Awaited changed) {
        return lastFindings.getOrDefault(plan.key(), List.of()).stream()
                .anyMatch(finding -> finding.awaits().contains(changed));
    }

    private static boolean isStalled(InstallPlan plan) {
        return !plan.isComplete() && (!plan.status().message().isEmpty() || isWaiting(plan));
    }

    private static boolean isWaiting(InstallPlan plan) {
        return new Progress(plan).isWaiting();
    }

    private static boolean mentions(InstallPlan plan, String name) {
        return plan.status().plan().stream()
                .anyMatch(step -> step.resource().name().equals(name));
    }
}
