package dev.jolm.manager.crd;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.SideBySide;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Crd;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Times;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.plan.Ownership;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Carries out the {@link StorageMigration} that a CRD's annotation holds, a batch at a time. */
final class StorageMigrator {
    /** Until an API server has seen the CRD change, it stores objects in the old version. It gives its peers as long. */
    private static final Duration PROPAGATION = Duration.ofSeconds(5);

    private static final int BATCH = 250;

    private record Backlog(String since, NavigableSet<Key> objects) {}

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Kube kube;
    private final Writer writer;
    private final Events events;
    private final Clock clock;
    private final Map<Key, Backlog> backlogs = new ConcurrentHashMap<>();

    StorageMigrator(OlmCaches olm, BuiltInCaches builtIn, Kube kube, Writer writer, Events events, Clock clock) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.events = events;
        this.clock = clock;
    }

    /** For work that no Subscription asks for. An uninstalled operator's choice holds until the CRD has a user again. */
    static boolean isAllowed(OlmCaches olm, Resource crd) {
        return !isTurnedOff(olm, crd)
                && (crd.annotation(Crd.MIGRATION_SKIPPED).isEmpty()
                        || users(olm, crd).findAny().isPresent());
    }

    /** Whether the CRD or one of its users turns migration off. A CSV keeps its Subscription's choice. */
    static boolean isTurnedOff(OlmCaches olm, Resource crd) {
        return StorageMigration.isTurnedOffBy(crd) || users(olm, crd).anyMatch(StorageMigration::isTurnedOffBy);
    }

    private static Stream<ClusterServiceVersion> users(OlmCaches olm, Resource crd) {
        return Ownership.listedUsers(crd).stream().flatMap(user -> olm.csvs.get(user).stream());
    }

    void forget(Key crd) {
        backlogs.remove(crd);
    }

    /**
     * Does the next step.
     *
     * @throws InputException if an object cannot be migrated, with the cause and the remedy
     */
    Next advance(Crd crd, StorageMigration migration) {
        if (!crd.storageVersion().equals(migration.to()) || isTurnedOff(olm, crd)) {
            return end(crd);
        }
        if (migration.generation() != crd.generation()) {
            // The storage version may have been another meanwhile. Times are recorded in whole seconds.
            String now = Times.format(clock.instant().plusSeconds(1));
            CrdPatches.send(
                    writer, crd, migration.restart(crd.generation(), now).recordOn(crd));
            return Next.after(PROPAGATION);
        }
        Instant due = Times.parse(migration.since()).orElse(Instant.EPOCH).plus(PROPAGATION);
        if (clock.instant().isBefore(due)) {
            return Next.after(Duration.between(clock.instant(), due));
        }
        NavigableSet<Key> left = backlog(crd, migration).tailSet(Key.parse(migration.after()), false);
        List<Key> batch = left.stream().limit(BATCH).toList();
        var rewriter = new ObjectRewriter(kube, crd, migration);
        SideBySide.forEach(batch, rewriter::rewrite);
        Crd latest = unchanged(crd);
        if (batch.size() == left.size()) {
            return finish(latest, migration, migration.done() + batch.size());
        }
        StorageMigration further =
                migration.advance(batch.get(batch.size() - 1).toString(), batch.size(), left.size() - batch.size());
        CrdPatches.send(writer, latest, further.recordOn(latest));
        return Next.after(Duration.ZERO);
    }

    /** An object that is created after this list is stored in the new version. */
    private NavigableSet<Key> backlog(Crd crd, StorageMigration migration) {
        Backlog known = backlogs.get(crd.key());
        if (known != null && known.since.equals(migration.since())) {
            return known.objects;
        }
        NavigableSet<Key> objects = new TreeSet<>();
        try {
            kube.forEach(crd.type(migration.to()), Selection.ALL.onlyMetadata(), object -> objects.add(object.key()));
        } catch (ApiException e) {
            throw e.code() == 0
                    ? e
                    : new InputException(
                            "its objects cannot be listed in version " + migration.to() + ": "
                                    + CustomResources.describe(e) + "; fix what serves or converts them",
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
                .or(() -> kube.get(Types.CRD, crd.key()).map(Crd::of))
                .filter(latest -> latest.uid().equals(crd.uid())
                        && latest.generation() == crd.generation()
                        && StorageMigration.of(latest).equals(StorageMigration.of(crd)))
                .orElseThrow(() -> ApiException.conflict(crd.describe() + " changed during its migration"));
    }

    /** The resource version makes sure that the storage version is still the one that was migrated to. */
    private Next finish(Crd crd, StorageMigration migration, int count) {
        Crd trimmed = Crd.of(kube.updateStatus(
                Types.CRD,
                crd,
                crd.json().withObject("/status").deepCopy().set("storedVersions", Json.tree(List.of(migration.to())))));
        events.normal(crd, "StorageMigrated", "all " + count + " objects are stored in version " + migration.to());
        return end(trimmed);
    }

    private Next end(Crd crd) {
        forget(crd.key());
        CrdPatches.send(
                writer, crd, crd.withAnnotation(Crd.STORAGE_MIGRATION, null).withAnnotation(Crd.STORAGE_PROBLEM, null));
        // A cleanup or a move of the storage version may be waiting.
        return Next.after(Duration.ZERO);
    }
}
