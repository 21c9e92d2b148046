package dev.jolm.manager.v0.crd;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.ParallelRequestRunner;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Runs the {@link StorageMigrationProgress} in a CRD's annotation, in batches. */
final class StorageMigrator {
    /**
     * An API server stores objects in the old version until it sees the CRD change. Kubernetes allows the same delay.
     */
    private static final Duration PROPAGATION = Duration.ofSeconds(5);

    private static final int BATCH = 250;

    private record Backlog(String since, NavigableSet<ObjectKey> objects) {}

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final Map<ObjectKey, Backlog> backlogs = new ConcurrentHashMap<>();

    StorageMigrator(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
    }

    /**
     * For migrations that no Subscription requests. An uninstalled operator's setting applies until the CRD is used
     * again.
     */
    static boolean isAllowed(OlmCaches olm, Resource crd) {
        return !isDisabled(olm, crd)
                && (crd.annotation(Crd.MIGRATION_SKIPPED).isEmpty()
                        || users(olm, crd).findAny().isPresent());
    }

    /** Whether the CRD or one of its users disables migration. A CSV records its Subscription's setting. */
    static boolean isDisabled(OlmCaches olm, Resource crd) {
        return StorageMigrationProgress.isDisabledBy(crd)
                || users(olm, crd).anyMatch(StorageMigrationProgress::isDisabledBy);
    }

    private static Stream<ClusterServiceVersion> users(OlmCaches olm, Resource crd) {
        return SharedOwnershipMetadata.listedUsers(crd).stream().flatMap(user -> olm.csvs.get(user).stream());
    }

    void forget(ObjectKey crd) {
        backlogs.remove(crd);
    }

    /**
     * Runs the next step.
     *
     * @throws InputException if an object cannot be migrated, with the cause and the remedy
     */
    Requeue advance(Crd crd, StorageMigrationProgress migration) {
        if (!crd.storageVersion().equals(migration.to()) || isDisabled(olm, crd)) {
            return end(crd);
        }
        if (migration.generation() != crd.generation()) {
            // The storage version may have changed in between. Timestamps have a resolution of one second.
            String now = KubeTimeFormat.format(clock.instant().plusSeconds(1));
            CrdVersionPatcher.send(
                    writer, crd, migration.restart(crd.generation(), now).recordOn(crd));
            return Requeue.after(PROPAGATION);
        }
        Instant due =
                KubeTimeFormat.parse(migration.since()).orElse(Instant.EPOCH).plus(PROPAGATION);
        if (clock.instant().isBefore(due)) {
            return Requeue.after(Duration.between(clock.instant(), due));
        }
        NavigableSet<ObjectKey> left = backlog(crd, migration).tailSet(ObjectKey.parse(migration.after()), false);
        List<ObjectKey> batch = left.stream().limit(BATCH).toList();
        var rewriter = new CustomResourceMigrator(kube, crd, migration);
        ParallelRequestRunner.forEach(batch, rewriter::rewrite);
        Crd latest = unchanged(crd);
        if (batch.size() == left.size()) {
            return finish(latest, migration, migration.done() + batch.size());
        }
        StorageMigrationProgress further =
                migration.advance(batch.get(batch.size() - 1).toString(), batch.size(), left.size() - batch.size());
        CrdVersionPatcher.send(writer, latest, further.recordOn(latest));
        return Requeue.after(Duration.ZERO);
    }

    /** An object that is created after this list is stored in the new version. */
    private NavigableSet<ObjectKey> backlog(Crd crd, StorageMigrationProgress migration) {
        Backlog known = backlogs.get(crd.key());
        if (known != null && known.since.equals(migration.since())) {
            return known.objects;
        }
        NavigableSet<ObjectKey> objects = new TreeSet<>();
        try {
            kube.forEach(crd.type(migration.to()), ListOptions.ALL.onlyMetadata(), object -> objects.add(object.key()));
        } catch (ApiException e) {
            throw e.code() == 0
                    ? e
                    : new InputException(
                            "its objects cannot be listed in version " + migration.to() + ": "
                                    + CustomResourceReader.describe(e)
                                    + "; fix the API server or conversion webhook that serves them",
                            e);
        }
        backlogs.put(crd.key(), new Backlog(migration.since(), objects));
        return objects;
    }

    private Crd unchanged(Crd crd) {
        return builtIn.crds
                .get(crd.key())
                .filter(cached -> cached.resourceVersion().equals(crd.resourceVersion()))
                .map(same -> crd)
                .or(() -> kube.get(BuiltInTypes.CRD, crd.key()).map(Crd::of))
                .filter(latest -> latest.uid().equals(crd.uid())
                        && latest.generation() == crd.generation()
                        && StorageMigrationProgress.of(latest).equals(StorageMigrationProgress.of(crd)))
                .orElseThrow(() -> ApiException.conflict(crd.describe() + " changed during its migration"));
    }

    /** The resource version precondition ensures that the storage version is still the migration's target. */
    private Requeue finish(Crd crd, StorageMigrationProgress migration, int count) {
        Crd trimmed = Crd.of(writer.updateStatus(
                crd,
                crd.json().withObject("/status").deepCopy().set("storedVersions", Json.tree(List.of(migration.to())))));
        eventRecorder.normal(
                crd, "StorageMigrated", "all " + count + " objects are stored in version " + migration.to());
        return end(trimmed);
    }

    private Requeue end(Crd crd) {
        forget(crd.key());
        CrdVersionPatcher.send(
                writer, crd, crd.withAnnotation(Crd.STORAGE_MIGRATION, null).withAnnotation(Crd.STORAGE_PROBLEM, null));
        // A cleanup or a storage version change may be pending.
        return Requeue.after(Duration.ZERO);
    }
}
