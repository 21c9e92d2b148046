package dev.jolm.manager.source.bundle;

import com.google.common.collect.Sets;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.ReleaseHistory;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.v0.SubscriptionConditionType;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the {@link InlineBundleArchive} to the releases that are installed or in a history, so that pruning a catalog
 * ends neither repair nor rollback. Keys are CatalogSources, which need not exist.
 */
public final class InlineBundleArchiveReconciler implements Reconciler {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final BundleStore store;
    private final InlineBundleArchive archive;
    private final Predicate<ObjectKey> isScoped;
    private final Function<Boolean, List<Subscription>> byInlineHistory;
    private final Function<ObjectKey, List<ClusterServiceVersion>> csvsOf;
    private final Function<ObjectKey, List<Subscription>> subscriptionsOf;
    private final Function<ObjectKey, List<KubeObject>> configMapsOf;

    /** By catalog, the bundles that it was found to contain since it last changed. */
    private final Map<ObjectKey, Set<BundleRef>> confirmed = new ConcurrentHashMap<>();

    /** The catalogs with copies that only a Subscription to another catalog remembers. */
    private final Set<ObjectKey> withStrays = ConcurrentHashMap.newKeySet();

    /** @param isScoped whether a catalog is a tenant's, whose bundles must not fill jolm's namespace */
    public InlineBundleArchiveReconciler(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            ObjectWriter writer,
            BundleStore store,
            InlineBundleArchive archive,
            Predicate<ObjectKey> isScoped) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.store = store;
        this.archive = archive;
        this.isScoped = isScoped;
        this.byInlineHistory = olm.subscriptions.index(
                subscription -> List.of(history(subscription).contains(BundleRef.INLINE)));
        this.csvsOf = olm.csvs.index(csv -> catalogs(installed(csv)));
        this.subscriptionsOf = olm.subscriptions.index(subscription -> catalogs(remembered(subscription)));
        this.configMapsOf = builtIn.configMaps.index(
                configMap -> archive.catalogOf(configMap).stream().toList());
    }

    @Override
    public String name() {
        return "bundle-archive";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) ->
                        !before.annotation(BundleRef.ANNOTATION).equals(after.annotation(BundleRef.ANNOTATION)),
                csv -> catalogs(installed(csv)));
        triggers.on(
                olm.subscriptions,
                (before, after) -> before.generation() != after.generation()
                        || !history(before).equals(history(after)),
                subscription -> history(subscription).contains(BundleRef.INLINE)
                        ? Stream.concat(Stream.of(subscription.catalog()), withStrays.stream())
                                .toList()
                        : List.of());
        triggers.on(
                builtIn.configMaps,
                configMap -> archive.catalogOf(configMap).stream().toList());
        triggers.on(olm.catalogSources, (before, after) -> false, source -> List.of(source.key()));
        store.onCatalogChange(catalog -> {
            confirmed.remove(catalog);
            triggers.wake(catalog, "its content");
        });
    }

    @Override
    public Requeue reconcile(ObjectKey catalog) {
        Set<BundleRef> needed = Stream.concat(
                        csvsOf.apply(catalog).stream().flatMap(InlineBundleArchiveReconciler::installed),
                        subscriptionsOf.apply(catalog).stream().flatMap(InlineBundleArchiveReconciler::remembered))
                .filter(ref -> !isScoped.test(catalog))
                .collect(Collectors.toSet());
        // A mistyped spec.source must not cost the only copy of a release, so a history keeps it whatever its source
        // is.
        withStrays.add(catalog);
        Set<BundleRef> strays = byInlineHistory.apply(true).stream()
                .filter(subscription -> !subscription.catalog().equals(catalog))
                .flatMap(subscription -> remembered(subscription, catalog))
                .filter(ref -> archive.isOnDisk(ref)
                        || builtIn.configMaps.get(archive.configMapKey(ref)).isPresent())
                .collect(Collectors.toSet());
        if (strays.isEmpty()) {
            withStrays.remove(catalog);
        }
        Set<BundleRef> offered = confirmed.computeIfAbsent(catalog, any -> ConcurrentHashMap.newKeySet());
        offered.retainAll(needed);
        Set<ObjectKey> wanted = new HashSet<>();
        try {
            for (BundleRef ref : needed) {
                if (store.isCatalogLoading(ref)) {
                    wanted.add(archive.configMapKey(ref));
                } else if ((offered.contains(ref) && archive.isOnDisk(ref)) || copyFromCatalog(ref)) {
                    offered.add(ref);
                } else if (wanted.add(archive.configMapKey(ref))
                        && builtIn.configMaps.get(archive.configMapKey(ref)).isEmpty()) {
                    archive.configMap(ref).ifPresent(writer::apply);
                }
            }
            archive.retainOnDisk(catalog, Sets.union(needed, strays));
            strays.forEach(ref -> wanted.add(archive.configMapKey(ref)));
        } catch (BundlePendingException noRoom) {
            return Requeue.BACK_OFF;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        configMapsOf.apply(catalog).stream()
                .filter(live -> !wanted.contains(live.key()))
                .forEach(writer::delete);
        if (needed.isEmpty()) {
            confirmed.remove(catalog);
        }
        return Requeue.ON_CHANGE;
    }

    /** Returns whether the catalog still contains the bundle. */
    private boolean copyFromCatalog(BundleRef ref) throws IOException {
        Optional<BundleStore.Fetched> found;
        try {
            found = store.stillInline(ref);
        } catch (BundleUnavailableException unreadable) {
            return false;
        }
        if (found.isPresent() && !archive.isOnDisk(ref)) {
            archive.writeToDisk(ref, found.get().manifests());
        }
        return found.isPresent();
    }

    private static Stream<BundleRef> installed(ClusterServiceVersion csv) {
        return BundleRef.of(csv)
                .filter(ref -> ref.image().isEmpty() && !csv.isCopy())
                .map(ref -> ref.converting(false))
                .stream();
    }

    private static Stream<BundleRef> remembered(Subscription subscription) {
        return remembered(subscription, subscription.catalog());
    }

    private static Stream<BundleRef> remembered(Subscription subscription, ObjectKey catalog) {
        // Most histories have only images, and need not be parsed.
        return history(subscription).contains(BundleRef.INLINE)
                ? ReleaseHistory.of(subscription).releases().stream()
                        .flatMap(entry ->
                                BundleRef.ofInline(catalog, subscription.spec().name(), entry.name(), entry.image())
                                        .stream())
                : Stream.empty();
    }

    private static String history(Subscription subscription) {
        return subscription
                .condition(SubscriptionConditionType.ReleaseHistory)
                .map(Condition::message)
                .orElse("");
    }

    private static List<ObjectKey> catalogs(Stream<BundleRef> refs) {
        return refs.map(BundleRef::catalogKey).distinct().toList();
    }
}
