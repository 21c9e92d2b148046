package dev.jolm.manager.crd;

import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Crd;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.planner.crd.CrdConversion;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.csv.History;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.render.ConversionWebhookRenderer;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finishes what a CRD's annotations say is pending: migrates its objects, moves its storage version once the conversion
 * webhook answers, and removes a webhook that no CSV provides any more.
 */
public final class CrdStorageReconciler implements Reconciler {
    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Kube kube;
    private final Writer writer;
    private final Events events;
    private final StorageMigrator migrator;
    private final Function<String, List<KubeObject>> byNamespace;

    public CrdStorageReconciler(
            OlmCaches olm, BuiltInCaches builtIn, Kube kube, Writer writer, Events events, Clock clock) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
        this.writer = writer;
        this.events = events;
        this.migrator = new StorageMigrator(olm, builtIn, kube, writer, events, clock);
        this.byNamespace = builtIn.crds.index(crd -> Stream.concat(
                        Crd.of(crd).wiredService().stream(),
                        Ownership.writer(crd)
                                .filter(csv ->
                                        crd.annotation(Crd.PENDING_STORAGE).isPresent())
                                .stream())
                .map(Key::namespace)
                .distinct()
                .toList());
    }

    @Override
    public String name() {
        return "crd-storage";
    }

    /** A migration waits for the API server, and must not hold up those of other CRDs. */
    @Override
    public int workers() {
        return 4;
    }

    @Override
    public void watch(Triggers triggers) {
        // Not on its own notes of progress and problems, which would have it retry with no pause.
        triggers.on(
                builtIn.crds,
                (before, after) -> !pendingWork(before).equals(pendingWork(after)),
                crd -> Crd.STATE.stream().anyMatch(crd.annotations()::containsKey) ? List.of(crd.key()) : List.of());
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation()
                        || !before.status().phase().equals(after.status().phase()),
                this::crdsOfNamespace);
        triggers.on(olm.plans, (before, after) -> before.isComplete() != after.isComplete(), this::crdsOfNamespace);
    }

    private static List<Object> pendingWork(KubeObject crd) {
        return List.of(
                crd.generation(),
                StorageMigration.of(crd).map(StorageMigration::generation),
                StorageMigration.isTurnedOffBy(crd),
                crd.annotation(Crd.MIGRATION_SKIPPED),
                Ownership.writer(crd),
                crd.annotation(Crd.REMOVED_VERSIONS),
                Crd.of(crd).storedVersions());
    }

    private List<Key> crdsOfNamespace(Resource object) {
        return byNamespace.apply(object.namespace()).stream().map(Resource::key).toList();
    }

    @Override
    public Next reconcile(Key key) {
        Crd cached = builtIn.crds
                .get(key)
                .filter(crd -> !crd.isDeleting())
                .map(Crd::of)
                .orElse(null);
        if (cached != null && StorageMigration.of(cached).isPresent()) {
            return withWhole(
                    key,
                    crd -> StorageMigration.of(crd)
                            .map(migration -> migrator.advance(crd, migration))
                            .orElse(Next.ON_CHANGE));
        }
        migrator.forget(key);
        if (cached == null) {
            return Next.ON_CHANGE;
        }
        if (cached.wiredService()
                .filter(service -> !isProvided(cached, service.namespace()))
                .isPresent()) {
            new ConversionSwitch(olm, kube, writer).remove(cached);
            return Next.ON_CHANGE;
        }
        if (cached.annotation(Crd.REMOVED_VERSIONS).isPresent()) {
            return withWhole(key, crd -> new ManagedFieldsCleanup(olm, kube, writer, crd).run());
        }
        return isDueToMove(cached) ? withWhole(key, this::moveStorage) : Next.ON_CHANGE;
    }

    private Next withWhole(Key key, Function<Crd, Next> step) {
        Crd crd = kube.get(Types.CRD, key).map(Crd::of).orElse(null);
        try {
            return crd == null ? Next.ON_CHANGE : step.apply(crd);
        } catch (InputException e) {
            String problem = String.valueOf(e.getMessage());
            if (crd != null && !crd.annotation(Crd.STORAGE_PROBLEM).equals(Optional.of(problem))) {
                CrdPatches.send(writer, crd, crd.withAnnotation(Crd.STORAGE_PROBLEM, problem));
                events.warning(crd, StorageMigration.CONDITION, problem);
            }
            // No event tells that a webhook has begun to answer, or that an object has been fixed.
            return Next.BACK_OFF;
        }
    }

    /** Until the release that asked for it has succeeded, pods of the one before may still use the old version. */
    private boolean isDueToMove(Crd crd) {
        return crd.hasWebhook()
                && crd.pendingStorageVersion().isPresent()
                && Ownership.writer(crd)
                        .flatMap(olm.csvs::get)
                        .filter(csv -> csv.isIn(CsvPhase.Succeeded) && !csv.isDeleting())
                        .isPresent();
    }

    private Next moveStorage(Crd crd) {
        String pending = crd.pendingStorageVersion().orElse(null);
        if (pending == null || !isDueToMove(crd)) {
            return Next.ON_CHANGE;
        }
        try {
            if (crd.serves(pending)) {
                kube.download(crd.type(pending), Key.cluster(""), "", Map.of("limit", "1"));
            }
        } catch (ApiException e) {
            if (e.code() == 0 || e.isNotFound()) {
                throw e;
            }
            throw new InputException(
                    "its conversion webhook does not answer for version " + pending + ": " + CustomResources.describe(e)
                            + "; check the logs of the operator's pods",
                    e);
        }
        CrdPatches.send(writer, crd, CrdConversion.withStorageMoved(crd, StorageMigrator.isAllowed(olm, crd)));
        return Next.ON_CHANGE;
    }

    /** Whether a CSV of a namespace converts the CRD, or a plan may be about to create one that does. */
    private boolean isProvided(Crd crd, String namespace) {
        // Plans first: one that is seen as complete then has its CSV among those that are read.
        boolean planned = olm.plans.in(namespace).stream().anyMatch(plan -> isWriting(plan, crd));
        List<ClusterServiceVersion> csvs = olm.originals(namespace);
        return planned
                || csvs.stream()
                        .filter(csv -> ConversionWebhookRenderer.crds(csv).contains(crd.name()))
                        .anyMatch(csv -> new Lineage(csv, csvs, other -> false)
                                .later().stream().noneMatch(History::hasStarted));
    }

    private static boolean isWriting(InstallPlan plan, Crd crd) {
        return !plan.isComplete()
                && plan.spec().approved()
                && plan.status().plan().stream()
                        .anyMatch(step -> step.resource().name().equals(crd.name()));
    }
}
