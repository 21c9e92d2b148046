package dev.jolm.manager.subscription;

import static java.util.Objects.requireNonNull;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.DriftReports;
import dev.jolm.manager.catalog.Catalogs;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.metrics.Metrics;
import dev.jolm.manager.upstream.PlanAdoption;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.CatalogConnectionState;
import dev.jolm.model.api.CatalogSource;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.ReleaseHistory;
import dev.jolm.planner.subscription.NamespaceScope;
import dev.jolm.resolver.Note;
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

    private final Cluster cluster;
    private final Catalogs catalogs;

    private final PlanAdoption adoption;
    private final NamespaceSync.Context context;
    private final AtomicReference<Instant> started = new AtomicReference<>();
    private Consumer<Key> wake = key -> {};

    public SubscriptionReconciler(
            Cluster cluster,
            Catalogs catalogs,
            BundleStore store,
            DriftReports upkeep,
            PlanAdoption adoption,
            Metrics metrics,
            String globalNamespace) {
        this.cluster = cluster;
        this.catalogs = catalogs;

        this.adoption = adoption;
        this.context = new NamespaceSync.Context(
                cluster,
                store,
                new NamespaceScopes(cluster.olm, cluster.caches, cluster.clock, catalogs, globalNamespace),
                new BundleUnpacker(store, cluster.clock::instant),
                upkeep,
                metrics);
    }

    /** Works out what this reconciler would do, with the bundles that it has fetched. */
    public Courses courses() {
        return new Courses(context);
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
        Function<Resource, Collection<Key>> itsNamespace = object -> List.of(Key.cluster(object.namespace()));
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
        catalogs.onChange(catalog -> {
            context.unpacker().forget(catalog);
            scopes.seeing(catalog).forEach(namespace -> triggers.wake(namespace, "CatalogSource " + catalog));
        });
        context.upkeep().onChange(csv -> triggers.wake(Key.cluster(csv.namespace()), "upkeep of " + csv));
        wake = namespace -> triggers.wake(namespace, "an unpacked bundle");
    }

    @Override
    public Next reconcile(Key key) {
        String namespace = key.name();
        List<Subscription> subscriptions = activeSubscriptions(namespace);
        if (subscriptions.isEmpty()) {
            return Next.ON_CHANGE;
        }
        if (!adoption.adopt(namespace, subscriptions)) {
            return Next.BACK_OFF;
        }
        List<CatalogSource> sources = context.scopes().sources(namespace);
        Optional<Duration> grace = waitForCatalogs(sources);
        if (grace.isPresent()) {
            return Next.after(grace.get());
        }

        var plans = new Plans(cluster.olm, cluster.rbac, cluster.writer(), context.store(), subscriptions);
        List<Situation> situations =
                new NamespaceSync(context, plans, subscriptions, () -> wake.accept(key)).resolveAndPlan(sources);
        writeStatuses(subscriptions, situations, plans, sources);
        plans.removeFinishedReviews();
        plans.publish();
        plans.prune();
        return nextCheck(situations);
    }

    /** None in a namespace that is being deleted. */
    private List<Subscription> activeSubscriptions(String namespace) {
        return cluster.builtIn
                        .namespaces
                        .get(Key.cluster(namespace))
                        .filter(Resource::isDeleting)
                        .isPresent()
                ? List.of()
                : cluster.olm.subscriptions.in(namespace).stream()
                        .filter(subscription -> !subscription.isDeleting())
                        .toList();
    }

    /** A generated Subscription that another has taken over from is deleted instead. */
    private void writeStatuses(
            List<Subscription> subscriptions, List<Situation> situations, Plans plans, List<CatalogSource> sources) {
        var generated = new GeneratedSubscriptions(cluster.olm, cluster.writer(), cluster.events(), subscriptions);
        List<Subscription> obsolete = new ArrayList<>();
        for (Situation situation : situations) {
            Subscription subscription = situation.subscription();
            if (generated.isObsolete(situation, situations)) {
                obsolete.add(subscription);
            } else {
                ReleaseHistory history =
                        chronicle(situation).after(generated.historyOf(subscription), cluster.clock.instant());
                report(
                        subscription,
                        SubscriptionStatus.of(situation, history, plans, sources, cluster.clock.instant()));
            }
        }
        // Only now that their successors have stored their history.
        obsolete.forEach(generated::delete);
    }

    private Next nextCheck(List<Situation> situations) {
        return situations.stream()
                .flatMap(situation -> Stream.concat(
                        recheck(situation).stream(), chronicle(situation).deadline().map(this::until).stream()))
                .min(Duration::compareTo)
                .map(Next::after)
                .orElse(Next.ON_CHANGE);
    }

    /** A restart must change nothing, so it does not resolve with only some of the catalogs read again. */
    private Optional<Duration> waitForCatalogs(List<CatalogSource> sources) {
        started.compareAndSet(null, cluster.clock.instant());
        Duration left = Duration.between(
                cluster.clock.instant(), requireNonNull(started.get()).plus(START_GRACE));
        boolean rereading = sources.stream()
                .anyMatch(source -> source.isIn(CatalogConnectionState.READY)
                        && catalogs.of(source.key()).isBeingRead());
        return rereading && !left.isNegative() ? Optional.of(left) : Optional.empty();
    }

    private void report(Subscription subscription, Subscription.Status status) {
        cluster.writer().status(subscription, status);
        var reported = new Subscription(subscription.json(), subscription.spec(), status);
        context.metrics().subscriptionSynced(reported);
        new Announcements(cluster.builtIn, cluster.events(), subscription, reported).make();
    }

    private Chronicle chronicle(Situation situation) {
        return new Chronicle(situation.standing(), requireNonNull(started.get()));
    }

    private Duration until(Instant due) {
        return Collections.max(List.of(Duration.between(cluster.clock.instant(), due), SOONEST_RETRY));
    }

    private Optional<Duration> recheck(Situation situation) {
        if (situation.obstacle().orElse(null) instanceof Obstacle.UnpackFailed failed) {
            return Optional.of(until(failed.retryAt()));
        }
        if (situation.standing().goesBack() && situation.obstacle().isPresent()) {
            return Optional.of(ROLLBACK_RETRY);
        }
        return situation.obstacle().isPresent()
                        || situation.standing().notes().stream().anyMatch(note -> note.reason() != Note.Reason.Pinned)
                ? Optional.of(CLUSTER_VERSION_CHECK)
                : Optional.empty();
    }

    @Override
    public void close() {
        context.unpacker().close();
    }
}
