package dev.jolm.manager.v0.upstream;

import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.upstream.UpstreamInstallPlanBundle;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.bundle.BundlePendingException;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import dev.jolm.manager.v0.bundle.DriftRepairResultStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records the source bundle on each CSV that upstream OLM installed, so that its objects are repaired and are deleted
 * with it.
 */
public final class UpstreamCsvAdoptionReconciler implements Reconciler {
    private static final Logger LOG = LoggerFactory.getLogger(UpstreamCsvAdoptionReconciler.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final OlmCaches olm;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final Clock clock;
    private final UpstreamBundleFinder bundles;
    private final BundleStore store;
    private final DriftRepairResultStore driftReports;
    private final Map<ObjectKey, Instant> awaitedUntil = new ConcurrentHashMap<>();
    private final Set<ObjectKey> withoutBundle = ConcurrentHashMap.newKeySet();
    private Consumer<ObjectKey> wake = key -> {};

    public UpstreamCsvAdoptionReconciler(
            OlmCaches olm,
            KubeClient kube,
            ObjectWriter writer,
            Clock clock,
            UpstreamBundleFinder bundles,
            BundleStore store,
            DriftRepairResultStore driftReports) {
        this.store = store;
        this.driftReports = driftReports;
        this.olm = olm;
        this.kube = kube;
        this.writer = writer;
        this.clock = clock;
        this.bundles = bundles;
    }

    @Override
    public String name() {
        return "adoption";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.csvs, (before, after) -> false, csv -> List.of(csv.key()));
        triggers.on(
                olm.subscriptions,
                (before, after) ->
                        !before.status().installedCSV().equals(after.status().installedCSV())
                                || before.generation() != after.generation(),
                subscription -> candidates(olm.csvs.in(subscription.namespace())));
        triggers.on(
                olm.plans,
                plan -> plan.annotation(UpstreamInstallPlanAdopter.ADOPTED).isPresent()
                        ? candidates(olm.csvs.in(plan.namespace()))
                        : List.of());
        wake = key -> triggers.wake(key, "a bundle pull");
        store.onCatalogChange(
                catalog -> candidates(olm.csvs.all()).forEach(csv -> triggers.wake(csv, "CatalogSource " + catalog)));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        if (olm.csvs.get(key).isEmpty()) {
            awaitedUntil.remove(key);
            withoutBundle.remove(key);
        }
        try (NonBlockingBundleReader reader = store.readerFor(name(), key, () -> wake.accept(key))) {
            olm.csvs.get(key).filter(UpstreamCsvAdoptionReconciler::lacksBundle).ifPresent(csv -> adopt(csv, reader));
            return Requeue.ON_CHANGE;
        } catch (BundlePendingException e) {
            return Requeue.PENDING;
        } catch (BundleUnavailableException e) {
            withoutBundle.add(key);
            LOG.warn(
                    "The objects that upstream OLM installed with this CSV cannot be repaired yet: {}", e.getMessage());
            return Requeue.BACK_OFF;
        }
    }

    /**
     * Whether upgrades may start. Upgrading before drift repair has claimed the old release's objects would orphan
     * them.
     */
    boolean isSettled(String namespace) {
        return olm.csvs.in(namespace).stream()
                .filter(csv -> lacksBundle(csv)
                        ? !withoutBundle.contains(csv.key())
                        : awaitedUntil.containsKey(csv.key())
                                && driftReports.of(csv.key()).isEmpty())
                .noneMatch(csv -> clock.instant().isBefore(deadline(csv)));
    }

    private Instant deadline(Resource csv) {
        return awaitedUntil.computeIfAbsent(csv.key(), key -> clock.instant().plus(TIMEOUT));
    }

    private void adopt(ClusterServiceVersion csv, NonBlockingBundleReader reader) {
        boolean answered = olm.subscriptions.in(csv.namespace()).stream()
                .map(Subscription::catalog)
                .noneMatch(bundles::isBeingRead);
        Optional<BundleRef> bundle = fromPlan(csv, reader).or(() -> fromSubscription(csv, reader));
        if (bundle.isPresent()) {
            awaitedUntil.put(csv.key(), clock.instant().plus(TIMEOUT));
            writer.annotate(
                    csv, Map.of(BundleRef.ANNOTATION, Json.tree(bundle.get()).toString()), List.of());
        } else if (answered) {
            withoutBundle.add(csv.key());
        }
    }

    private Optional<BundleRef> fromPlan(ClusterServiceVersion csv, NonBlockingBundleReader reader) {
        return olm.plans.in(csv.namespace()).stream()
                .filter(plan -> plan.spec().approved()
                        && plan.spec().clusterServiceVersionNames().contains(csv.name()))
                .max(Comparator.comparingLong(plan -> plan.spec().generation()))
                .flatMap(plan ->
                        plan.annotation(UpstreamInstallPlanAdopter.ADOPTED).isPresent()
                                ? InstallPlanStepConverter.releases(plan.status()).stream()
                                        .map(ResolvedRelease::bundle)
                                        .filter(bundle -> bundle.name().equals(csv.name()))
                                        .findFirst()
                                : UpstreamInstallPlanBundle.of(plan).stream()
                                        .filter(release -> release.name().equals(csv.name()))
                                        .findFirst()
                                        .flatMap(release -> bundles.find(release, reader)));
    }

    /** Upstream OLM keeps only five InstallPlans per namespace. A manually applied CSV has no bundle. */
    private Optional<BundleRef> fromSubscription(ClusterServiceVersion csv, NonBlockingBundleReader reader) {
        return olm.subscriptions.in(csv.namespace()).stream()
                .filter(subscription -> subscription.status().installedCSV().equals(csv.name()))
                .findFirst()
                .filter(subscription -> kube.get(ClusterServiceVersion.TYPE, csv.key())
                        .filter(whole -> whole.fieldManagers().contains(UpstreamOlmDetector.PLAN_CONTROLLER))
                        .isPresent())
                .flatMap(subscription ->
                        bundles.find(subscription.catalog(), subscription.spec().name(), csv.name(), "", reader));
    }

    private static List<ObjectKey> candidates(List<ClusterServiceVersion> csvs) {
        return csvs.stream()
                .filter(UpstreamCsvAdoptionReconciler::lacksBundle)
                .map(Resource::key)
                .toList();
    }

    private static boolean lacksBundle(ClusterServiceVersion csv) {
        return !csv.isCopy()
                && !csv.isDeleting()
                && csv.annotation(Labels.PROPERTIES).isPresent()
                && csv.annotation(BundleRef.ANNOTATION).isEmpty();
    }
}
