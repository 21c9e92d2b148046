package dev.jolm.manager.v0.subscription;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.resolve.UpgradeHeldBackNote;
import dev.jolm.engine.subscription.NamespaceResolutionScope;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileDelayTracker;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import dev.jolm.manager.v0.install.InvalidBundleStore;
import dev.jolm.manager.v0.upstream.UpstreamInstallPlanAdopter;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reconciles all Subscriptions of a namespace together. Keys are namespaces. */
public final class SubscriptionReconciler implements Reconciler {
    /** How long after a restart resolution waits for catalogs that were ready before it. */
    private static final Duration START_GRACE = Duration.ofSeconds(30);

    /** No watch event signals a Kubernetes upgrade, which can unblock a release that was held back. */
    private static final Duration CLUSTER_VERSION_CHECK = Duration.ofMinutes(5);

    /** The operator that blocks a rollback can be in another namespace, whose changes do not trigger this one. */
    private static final Duration ROLLBACK_RETRY = Duration.ofSeconds(15);

    private static final Duration SOONEST_RETRY = Duration.ofSeconds(1);

    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final CatalogStore catalogStore;

    private final BundleStore store;
    private final UpstreamInstallPlanAdopter adoption;
    private final UserRolesReadinessGate userRoles;
    private final NamespaceSubscriptionSyncer.Context context;
    private final AtomicReference<Instant> started = new AtomicReference<>();
    private Consumer<ObjectKey> wake = key -> {};

    public SubscriptionReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            CatalogStore catalogStore,
            BundleStore store,
            DriftRepairResultStore driftReports,
            InvalidBundleStore invalidBundles,
            ReconcileDelayTracker delays,
            UpstreamInstallPlanAdopter adoption,
            UserRolesReadinessGate userRoles,
            ManagerMetrics metrics,
            String globalNamespace) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.catalogStore = catalogStore;

        this.store = store;
        this.adoption = adoption;
        this.userRoles = userRoles;
        this.context = new NamespaceSubscriptionSyncer.Context(
                olm,
                rbac,
                clock,
                new NamespaceResolutionScopeBuilder(olm, cacheRegistry, clock, catalogStore, globalNamespace),
                new UnpackedBundleCache(clock::instant),
                driftReports,
                invalidBundles,
                delays,
                metrics);
    }

    /** A previewer that shares this reconciler's fetched bundles. */
    public InstallPlanPreviewer previewer() {
        return new InstallPlanPreviewer(context);
    }

    @Override
    public String name() {
        return "subscription";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(4);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        Function<Resource, Collection<ObjectKey>> itsNamespace =
                object -> List.of(ObjectKey.cluster(object.namespace()));
        NamespaceResolutionScopeBuilder scopes = context.scopes();
        triggers.on(olm.subscriptions, itsNamespace);
        triggers.on(olm.plans, itsNamespace);
        triggers.on(olm.groups, itsNamespace);
        triggers.on(olm.csvs, itsNamespace);
        triggers.on(
                olm.csvs,
                (before, after) ->
                        !NamespaceResolutionScope.targets(before).equals(NamespaceResolutionScope.targets(after)),
                scopes::namespacesAffectedBy);
        triggers.on(
                olm.catalogSources,
                (before, after) -> before.generation() != after.generation()
                        || !before.status().message().equals(after.status().message()),
                source -> scopes.namespacesSeeing(source.key()));
        catalogStore.onChange(catalog -> {
            context.unpacker().forget(catalog);
            scopes.namespacesSeeing(catalog).forEach(namespace -> triggers.wake(namespace, "CatalogSource " + catalog));
        });
        context.driftReports()
                .onChange(csv -> triggers.wake(ObjectKey.cluster(csv.namespace()), "drift repair of " + csv));
        context.invalidBundles()
                .onChange(namespace -> triggers.wake(ObjectKey.cluster(namespace), "an invalid bundle"));
        context.delays().onChange(key -> {
            if (olm.plans.get(key).isPresent() || olm.csvs.get(key).isPresent()) {
                triggers.wake(ObjectKey.cluster(key.namespace()), "a delay of " + key);
            }
        });
        userRoles.watch(triggers);
        wake = namespace -> triggers.wake(namespace, "an unpacked bundle");
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        try (NonBlockingBundleReader bundles = store.readerFor(name(), key, () -> wake.accept(key))) {
            return sync(key.name(), bundles);
        } catch (BundlePendingException e) {
            return Requeue.PENDING;
        }
    }

    private Requeue sync(String namespace, NonBlockingBundleReader bundles) {
        List<Subscription> subscriptions = activeSubscriptions(namespace);
        if (subscriptions.isEmpty()) {
            return Requeue.ON_CHANGE;
        }
        if (!adoption.adopt(namespace, subscriptions, bundles)) {
            return Requeue.BACK_OFF;
        }
        List<CatalogSource> sources = context.scopes().sources(namespace);
        Optional<Duration> grace = waitForCatalogs(sources);
        if (grace.isPresent()) {
            return Requeue.after(grace.get());
        }

        var plans = new NamespaceInstallPlanManager(olm, rbac, writer, bundles, subscriptions, clock.instant());
        var sync = new NamespaceSubscriptionSyncer(context, plans, subscriptions, bundles);
        List<SubscriptionStatusInputs> syncResults = sync.resolveAndPlan(sources);
        Map<ObjectKey, UserRolesReadinessGate.Result> roles = new HashMap<>();
        syncResults.forEach(result -> roles.put(
                result.subscription().key(),
                userRoles.check(result.subscription(), result.installed(), SubscriptionStatusBuilder.health(result))));
        List<Instant> rechecks = new ArrayList<>();
        roles.values().forEach(result -> result.recheck().ifPresent(rechecks::add));
        IndependentWriteRunner.run(
                () -> rechecks.addAll(writeStatuses(subscriptions, syncResults, roles, plans, sources)),
                plans::removeFinishedReviews,
                plans::publish,
                () -> plans.prune(eventRecorder),
                sync::failIfContested);
        return nextCheck(syncResults, rechecks);
    }

    /** Empty if the namespace is being deleted. */
    private List<Subscription> activeSubscriptions(String namespace) {
        return builtIn.namespaces
                        .get(ObjectKey.cluster(namespace))
                        .filter(Resource::isDeleting)
                        .isPresent()
                ? List.of()
                : olm.subscriptions.in(namespace).stream()
                        .filter(subscription -> !subscription.isDeleting())
                        .toList();
    }

    /**
     * Deletes a generated Subscription that has been replaced, instead of writing its status.
     *
     * @return when the writes that were held back are due
     */
    private List<Instant> writeStatuses(
            List<Subscription> subscriptions,
            List<SubscriptionStatusInputs> syncResults,
            Map<ObjectKey, UserRolesReadinessGate.Result> roles,
            NamespaceInstallPlanManager plans,
            List<CatalogSource> sources) {
        var generated = new GeneratedSubscriptionReplacer(olm, writer, eventRecorder, subscriptions);
        List<Subscription> obsolete = new ArrayList<>();
        List<Instant> held = new ArrayList<>();
        IndependentWriteRunner.forEach(syncResults, syncResult -> {
            Subscription subscription = syncResult.subscription();
            if (generated.isObsolete(syncResult, syncResults)) {
                obsolete.add(subscription);
            } else if (!syncResult.awaitsQuickPull()) {
                ReleaseHistory known = generated.historyOf(subscription);
                ReleaseHistory history = new HistoryApprovalRecorder(kube, plans)
                        .complete(
                                known,
                                historyRecorder(syncResult).after(known, syncResult.isUpgradeDue(), clock.instant()));
                Subscription.Status status = SubscriptionStatusBuilder.of(
                        syncResult,
                        subscriptions,
                        requireNonNull(roles.get(subscription.key())),
                        history,
                        plans,
                        sources,
                        clock.instant());
                SubscriptionProgressThrottle.heldUntil(subscription.status(), status, clock.instant())
                        .ifPresentOrElse(held::add, () -> report(subscription, status));
            }
        });
        // Delete them last, after their successors have stored their history.
        obsolete.forEach(generated::delete);
        return held;
    }

    private Requeue nextCheck(List<SubscriptionStatusInputs> syncResults, List<Instant> rechecks) {
        Stream<Instant> deadlines = Stream.concat(
                syncResults.stream().flatMap(syncResult -> historyRecorder(syncResult).deadline().stream()),
                rechecks.stream());
        return Stream.concat(
                        syncResults.stream().flatMap(syncResult -> recheck(syncResult).stream()),
                        deadlines.map(this::until))
                .min(Duration::compareTo)
                .map(Requeue::after)
                .orElse(Requeue.ON_CHANGE);
    }

    /** A restart must not change the resolution, so wait until the catalogs that were ready have loaded again. */
    private Optional<Duration> waitForCatalogs(List<CatalogSource> sources) {
        started.compareAndSet(null, clock.instant());
        Duration left =
                Duration.between(clock.instant(), requireNonNull(started.get()).plus(START_GRACE));
        boolean rereading = sources.stream()
                .anyMatch(source -> source.isIn(CatalogConnectionState.READY)
                        && catalogStore.of(source.key()).isBeingRead());
        return rereading && !left.isNegative() ? Optional.of(left) : Optional.empty();
    }

    private void report(Subscription subscription, Subscription.Status status) {
        writer.status(subscription, status);
        var reported = new Subscription(subscription.json(), subscription.spec(), status);
        context.metrics().subscriptionSynced(reported);
        new SubscriptionEventRecorder(builtIn, eventRecorder, subscription, reported).recordChanges();
    }

    private SubscriptionHistoryRecorder historyRecorder(SubscriptionStatusInputs syncResult) {
        return new SubscriptionHistoryRecorder(syncResult.resolved(), requireNonNull(started.get()));
    }

    private Duration until(Instant due) {
        return Collections.max(List.of(Duration.between(clock.instant(), due), SOONEST_RETRY));
    }

    private Optional<Duration> recheck(SubscriptionStatusInputs syncResult) {
        Optional<Instant> replaceable = syncResult
                .plan()
                .flatMap(NamespaceInstallPlanManager::retryDeadline)
                .filter(clock.instant()::isBefore);
        if (replaceable.isPresent()) {
            return Optional.of(Collections.min(List.of(until(replaceable.get()), ROLLBACK_RETRY)));
        }
        if (syncResult.blocker().orElse(null) instanceof MissingInstallPlanCause.UnpackFailed failed) {
            return Optional.of(until(failed.retryAt()));
        }
        if (syncResult.resolved().needsRollback() && syncResult.blocker().isPresent()) {
            return Optional.of(ROLLBACK_RETRY);
        }
        return syncResult.blocker().isPresent()
                        || syncResult.resolved().notes().stream()
                                .anyMatch(note -> note.reason() != UpgradeHeldBackNote.Reason.Pinned)
                ? Optional.of(CLUSTER_VERSION_CHECK)
                : Optional.empty();
    }
}
