package dev.jolm.manager.source.bundle;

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
import dev.jolm.manager.source.InlineBundleSignatureStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Keeps the {@link InlineBundleArchive} and the {@link InlineBundleSignatureStore} to the releases that are installed or
 * in a history, so that pruning a catalog ends neither repair nor rollback.
 * A key is the namespace of the copies, and their digest.
 */
public final class InlineBundleArchiveReconciler implements Reconciler {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final BundleStore store;
    private final InlineBundleArchive archive;

    // Each is indexed by digest, and the first two also by catalog.
    private final Function<String, List<ClusterServiceVersion>> csvs;
    private final Function<String, List<Subscription>> subscriptions;
    private final Function<String, List<KubeObject>> configMaps;

    public InlineBundleArchiveReconciler(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            ObjectWriter writer,
            BundleStore store,
            InlineBundleArchive archive) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.store = store;
        this.archive = archive;
        this.csvs = olm.csvs.index(csv -> indexKeys(installed(csv)));
        this.subscriptions = olm.subscriptions.index(subscription -> indexKeys(remembered(subscription)));
        this.configMaps = builtIn.configMaps.index(
                configMap -> digestOf(configMap).stream().toList());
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
                csv -> keys(installed(csv)));
        triggers.on(
                olm.subscriptions,
                (before, after) -> before.generation() != after.generation()
                        || !history(before).equals(history(after)),
                subscription -> keys(remembered(subscription)));
        triggers.on(builtIn.configMaps, configMap -> key(configMap).toList());
        store.onCatalogChange(
                catalog -> keys(inUse(catalog.toString())).forEach(key -> triggers.wake(key, "its catalog")));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        String digest = key.name();
        // Only the digest counts here, because a mistyped spec.source must not cost the only copy of a release.
        List<BundleRef> needed = inUse(digest).toList();
        if (needed.isEmpty()) {
            configMaps.apply(digest).stream()
                    .filter(configMap -> configMap.namespace().equals(key.namespace()))
                    .forEach(writer::delete);
        }
        for (BundleRef ref : needed) {
            try {
                store.signatureRecordOf(ref).ifPresent(writer::apply);
                if (archive.namespaceOf(ref).equals(key.namespace())
                        && !archive.isComplete(ref, builtIn.configMaps::get)) {
                    store.archiveOf(ref).forEach(writer::apply);
                }
            } catch (BundlePendingException noRoom) {
                return Requeue.BACK_OFF;
            } catch (BundleUnavailableException notInItsCatalog) {
                // The Subscription reports that, and a change to the catalog wakes this key.
            }
        }
        return Requeue.ON_CHANGE;
    }

    private Stream<BundleRef> inUse(String digestOrCatalog) {
        return Stream.concat(
                        csvs.apply(digestOrCatalog).stream().flatMap(InlineBundleArchiveReconciler::installed),
                        subscriptions.apply(digestOrCatalog).stream()
                                .flatMap(InlineBundleArchiveReconciler::remembered))
                .filter(ref -> List.of(ref.digest(), ref.catalog()).contains(digestOrCatalog))
                .distinct();
    }

    private static Stream<BundleRef> installed(ClusterServiceVersion csv) {
        return BundleRef.of(csv)
                .filter(ref -> ref.image().isEmpty() && !csv.isCopy())
                .map(ref -> ref.converting(false))
                .stream();
    }

    private static Stream<BundleRef> remembered(Subscription subscription) {
        // Most histories have only images, and need not be parsed.
        if (!history(subscription).contains(BundleRef.INLINE)) {
            return Stream.empty();
        }
        ObjectKey catalog = subscription.catalog();
        return ReleaseHistory.of(subscription).releases().stream()
                .flatMap(entry ->
                        BundleRef.ofInline(catalog, subscription.spec().name(), entry.name(), entry.image()).stream());
    }

    private static String history(Subscription subscription) {
        return subscription
                .condition(SubscriptionConditionType.ReleaseHistory)
                .map(Condition::message)
                .orElse("");
    }

    /** Where these bundles belong, and wherever else they have copies. */
    private List<ObjectKey> keys(Stream<BundleRef> refs) {
        return refs.flatMap(ref -> Stream.concat(
                        Stream.of(new ObjectKey(archive.namespaceOf(ref), ref.digest())),
                        configMaps.apply(ref.digest()).stream().flatMap(InlineBundleArchiveReconciler::key)))
                .distinct()
                .toList();
    }

    private static Stream<ObjectKey> key(KubeObject configMap) {
        return digestOf(configMap).map(digest -> new ObjectKey(configMap.namespace(), digest)).stream();
    }

    private static Optional<String> digestOf(KubeObject configMap) {
        return InlineBundleArchive.digestOf(configMap).or(() -> InlineBundleSignatureStore.digestOf(configMap));
    }

    private static List<String> indexKeys(Stream<BundleRef> refs) {
        return refs.flatMap(ref -> Stream.of(ref.digest(), ref.catalog()))
                .distinct()
                .toList();
    }
}
