package dev.jolm.manager.v0.subscription;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.v0.CatalogConnectionState;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.resolve.HoldBackNote;
import dev.jolm.engine.subscription.NamespaceScope;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.ClusterContext;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.source.CatalogStore;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.v0.bundle.DriftReports;
import dev.jolm.manager.v0.upstream.PlanAdoption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reconciles the Subscriptions of one namespace together; its keys are namespaces. */
public final class SubscriptionReconciler implements Reconciler {
    /** How long after a start resolution waits for catalogs that were ready before it. */
    private static final Duration START_GRACE = Duration.ofSeconds(30);

    /** Nothing tells of a cluster upgrade, which may free a release that was held back. */
    private static final Duration CLUSTER_VERSION_CHECK = Duration.ofMinutes(5);

    /** The operator that stands in the way of a rollback may be in a namespace whose changes do not wake this one. */
    private static final Duration ROLLBACK_RETRY = Duration.ofSeconds(15);

    private static final Duration SOONEST_RETRY = Duration.ofSeconds(1);

    private final ClusterContext cluster;
    private final CatalogStore catalogStore;

    private final PlanAdoption adoption;
    private final NamespaceSync.Context context;
    private final AtomicReference<Instant> started = new AtomicReference<>();
    private Consumer<ObjectKey> wake = key -> {};

    public SubscriptionReconciler(
            ClusterContext cluster,
            CatalogStore catalogStore,
            BundleStore store,
            DriftReports upkeep,
            PlanAdoption adoption,
            ManagerMetrics metrics,
            String globalNamespace) {
        this.cluster = cluster;
        this.catalogStore = catalogStore;

        this.adoption = adoption;
        this.context = new NamespaceSync.Context(
                cluster,
                store,
                new NamespaceScopes(cluster.olm, cluster.caches, cluster.clock, catalogStore, globalNamespace),
                new BundleUnpacker(store, cluster.clock::instant),
                upkeep,
                metrics);
    }

    /** Works out what this reconciler would do, with the bundles that it has fetched. */
    public PlanPreviewer courses() {
        return new PlanPreviewer(context);
    }

    @Override
    public String name() {
        return "subscription";
    }

    @Override
    public int workers() {
        return 4;
    }

    @Override
    public boolean advancesInstalls() {
        return true;
    }

    @Override
    public void watch(Triggers triggers) {
        Function<Resource, Collection<ObjectKey>> itsNamespace =
                object -> List.of(ObjectKey.cluster(object.namespace()));
        NamespaceScopes scopes = context.scopes();
        triggers.on(cluster.olm.subscriptions, itsNamespace);
        triggers.on(cluster.olm.plans, itsNamespace);
        triggers.on(cluster.olm.groups, itsNamespace);
        triggers.on(cluster.olm.csvs, itsNamespace);
        triggers.on(
                cluster.olm.csvs,
                (before, after) -> !NamespaceScope.targets(before).equals(NamespaceScope.targets(after)),
                scopes::concernedBy);
        triggers.on(
                cluster.olm.catalogSources,
                (before, after) -> before.generation() != after.generation()
                        || !before.status().message().equals(after.status().message()),
                source -> scopes.seeing(source.key()));
        catalogStore.onChange(catalog -> {
            context.unpacker().forget(catalog);
            scopes.seeing(catalog).forEach(namespace -> triggers.wake(namespace, "CatalogSource " + catalog));
        });
        context.upkeep().onChange(csv -> triggers.wake(ObjectKey.cluster(csv.namespace()), "upkeep of " + csv));
        wake = namespace -> triggers.wake(namespace, "an unpacked bundle");
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        String namespace = key.name();
        List<Subscription> subscriptions = activeSubscriptions(namespace);
        if (subscriptions.isEmpty()) {
            return Requeue.ON_CHANGE;
        }
        if (!adoption.adopt(namespace, subscriptions)) {
            return Requeue.BACK_OFF;
        }
        List<CatalogSource> sources = context.scopes().sources(namespace);
        Optional<Duration> grace = waitForCatalogs(sources);
        if (grace.isPresent()) {
            return Requeue.after(grace.get());
        }

        var plans =
                new NamespaceInstallPlans(cluster.olm, cluster.rbac, cluster.writer(), context.store(), subscriptions);
        List<SubscriptionSyncResult> syncResults =
                new NamespaceSync(context, plans, subscriptions, () -> wake.accept(key)).resolveAndPlan(sources);
        writeStatuses(subscriptions, syncResults, plans, sources);
        plans.removeFinishedReviews();
        plans.publish();
        plans.prune();
        return nextCheck(syncResults);
    }

    /** None in a namespace that is being deleted. */
    private List<Subscription> activeSubscriptions(String namespace) {
        return cluster.builtIn
                        .namespaces
                        .get(ObjectKey.cluster(namespace))
                        .filter(Resource::isDeleting)
                        .isPresent()
                ? List.of()
                : cluster.olm.subscriptions.in(namespace).stream()
                        .filter(subscription -> !subscription.isDeleting())
                        .toList();
    }

    /** A generated Subscription that another has taken over from is deleted instead. */
    private void writeStatuses(
            List<Subscription> subscriptions,
            List<SubscriptionSyncResult> syncResults,
            NamespaceInstallPlans plans,
            List<CatalogSource> sources) {
        var generated = new GeneratedSubscriptions(cluster.olm, cluster.writer(), cluster.events(), subscriptions);
        List<Subscription> obsolete = new ArrayList<>();
        for (SubscriptionSyncResult syncResult : syncResults) {
            Subscription subscription = syncResult.subscription();
            if (generated.isObsolete(syncResult, syncResults)) {
                obsolete.add(subscription);
            } else {
                ReleaseHistory history =
                        chronicle(syncResult).after(generated.historyOf(subscription), cluster.clock.instant());
                report(
                        subscription,
                        SubscriptionStatusBuilder.of(syncResult, history, plans, sources, cluster.clock.instant()));
            }
        }
        // Only now that their successors have stored their history.
        obsolete.forEach(generated::delete);
    }

    private Requeue nextCheck(List<SubscriptionSyncResult> syncResults) {
        return syncResults.stream()
                .flatMap(syncResult -> Stream.concat(
                        recheck(syncResult).stream(), chronicle(syncResult).deadline().map(this::until).stream()))
                .min(Duration::compareTo)
                .map(Requeue::after)
                .orElse(Requeue.ON_CHANGE);
    }

    /** A restart must change nothing, so it does not resolve with only some of the catalogs read again. */
    private Optional<Duration> waitForCatalogs(List<CatalogSource> sources) {
        started.compareAndSet(null, cluster.clock.instant());
        Duration left = Duration.between(
                cluster.clock.instant(), requireNonNull(started.get()).plus(START_GRACE));
        boolean rereading = sources.stream()
                .anyMatch(source -> source.isIn(CatalogConnectionState.READY)
                        && catalogStore.of(source.key()).isBeingRead());
        return rereading && !left.isNegative() ? Optional.of(left) : Optional.empty();
    }

    private void report(Subscription subscription, Subscription.Status status) {
        cluster.writer().status(subscription, status);
        var reported = new Subscription(subscription.json(), subscription.spec(), status);
        context.metrics().subscriptionSynced(reported);
        new SubscriptionEventRecorder(cluster.builtIn, cluster.events(), subscription, reported).make();
    }

    private HistoryRecorder chronicle(SubscriptionSyncResult syncResult) {
        return new HistoryRecorder(syncResult.standing(), requireNonNull(started.get()));
    }

    private Duration until(Instant due) {
        return Collections.max(List.of(Duration.between(cluster.clock.instant(), due), SOONEST_RETRY));
    }

    private Optional<Duration> recheck(SubscriptionSyncResult syncResult) {
        if (syncResult.obstacle().orElse(null) instanceof InstallPlanBlocker.UnpackFailed failed) {
            return Optional.of(until(failed.retryAt()));
        }
        if (syncResult.standing().goesBack() && syncResult.obstacle().isPresent()) {
            return Optional.of(ROLLBACK_RETRY);
        }
        return syncResult.obstacle().isPresent()
                        || syncResult.standing().notes().stream()
                                .anyMatch(note -> note.reason() != HoldBackNote.Reason.Pinned)
                ? Optional.of(CLUSTER_VERSION_CHECK)
                : Optional.empty();
    }

    @Override
    public void close() {
        context.unpacker().close();
    }
}
