package dev.jolm.manager.v0.crd;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.engine.crd.CrdConversionWebhookEditor;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.csv.CsvPhaseHistory;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finishes the pending work in a CRD's annotations: migrates its objects, changes its storage version once the
 * conversion webhook responds, and removes a webhook that no CSV provides anymore.
 */
public final class CrdStorageMigrationReconciler implements Reconciler {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final StorageMigrator migrator;
    private final Function<String, List<KubeObject>> byNamespace;

    public CrdStorageMigrationReconciler(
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
        this.migrator = new StorageMigrator(olm, builtIn, kube, writer, eventRecorder, clock);
        this.byNamespace = builtIn.crds.index(crd -> Stream.concat(
                        Crd.of(crd).managedWebhookService().stream(),
                        SharedOwnershipMetadata.writer(crd)
                                .filter(csv ->
                                        crd.annotation(Crd.PENDING_STORAGE).isPresent())
                                .stream())
                .map(ObjectKey::namespace)
                .distinct()
                .toList());
    }

    @Override
    public String name() {
        return "crd-storage";
    }

    /** A migration waits for the API server, and must not block the migrations of other CRDs. */
    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(4);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        // Ignore this reconciler's own progress and problem annotations, or it would retry without backoff.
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
                StorageMigrationProgress.of(crd).map(StorageMigrationProgress::generation),
                StorageMigrationProgress.isDisabledBy(crd),
                crd.annotation(Crd.MIGRATION_SKIPPED),
                SharedOwnershipMetadata.writer(crd),
                crd.annotation(Crd.REMOVED_VERSIONS),
                Crd.of(crd).storedVersions());
    }

    private List<ObjectKey> crdsOfNamespace(Resource object) {
        return byNamespace.apply(object.namespace()).stream().map(Resource::key).toList();
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        Crd cached = builtIn.crds
                .get(key)
                .filter(crd -> !crd.isDeleting())
                .map(Crd::of)
                .orElse(null);
        if (cached != null && StorageMigrationProgress.of(cached).isPresent()) {
            return withFullCrd(
                    key,
                    crd -> StorageMigrationProgress.of(crd)
                            .map(migration -> migrator.advance(crd, migration))
                            .orElse(Requeue.ON_CHANGE));
        }
        migrator.forget(key);
        if (cached == null) {
            return Requeue.ON_CHANGE;
        }
        if (cached.managedWebhookService()
                .filter(service -> !isProvided(cached, service.namespace()))
                .isPresent()) {
            new ConversionWebhookPatcher(olm, kube, writer).remove(cached);
            return Requeue.ON_CHANGE;
        }
        if (cached.annotation(Crd.REMOVED_VERSIONS).isPresent()) {
            return withFullCrd(key, crd -> new ManagedFieldsVersionMigrator(olm, kube, writer, crd).run());
        }
        return isDueToMove(cached) ? withFullCrd(key, this::moveStorage) : Requeue.ON_CHANGE;
    }

    private Requeue withFullCrd(ObjectKey key, Function<Crd, Requeue> step) {
        Crd crd = kube.get(BuiltInTypes.CRD, key).map(Crd::of).orElse(null);
        try {
            return crd == null ? Requeue.ON_CHANGE : step.apply(crd);
        } catch (InputException e) {
            String problem = String.valueOf(e.getMessage());
            if (crd != null && !crd.annotation(Crd.STORAGE_PROBLEM).equals(Optional.of(problem))) {
                CrdVersionPatcher.send(writer, crd, crd.withAnnotation(Crd.STORAGE_PROBLEM, problem));
                eventRecorder.warning(crd, StorageMigrationProgress.CONDITION, problem);
            }
            // No event signals that a webhook has started to respond or that an object has been fixed.
            return Requeue.BACK_OFF;
        }
    }

    /** Until the new release has succeeded, pods of the previous release may still use the old version. */
    private boolean isDueToMove(Crd crd) {
        return crd.hasWebhook()
                && crd.pendingStorageVersion().isPresent()
                && SharedOwnershipMetadata.writer(crd)
                        .flatMap(olm.csvs::get)
                        .filter(csv -> csv.isIn(CsvPhase.Succeeded) && !csv.isDeleting())
                        .isPresent();
    }

    private Requeue moveStorage(Crd crd) {
        String pending = crd.pendingStorageVersion().orElse(null);
        if (pending == null || !isDueToMove(crd)) {
            return Requeue.ON_CHANGE;
        }
        try {
            if (crd.serves(pending)) {
                kube.download(crd.type(pending), ObjectKey.cluster(""), "", Map.of("limit", "1"));
            }
        } catch (ApiException e) {
            if (e.code() == 0 || e.isNotFound()) {
                throw e;
            }
            throw new InputException(
                    "its conversion webhook does not respond for version " + pending + ": "
                            + CustomResourceReader.describe(e) + "; check the logs of the operator's pods",
                    e);
        }
        CrdVersionPatcher.send(
                writer, crd, CrdConversionWebhookEditor.withStorageMoved(crd, StorageMigrator.isAllowed(olm, crd)));
        return Requeue.ON_CHANGE;
    }

    /** Whether a CSV in the namespace converts the CRD, or an InstallPlan may be about to create such a CSV. */
    private boolean isProvided(Crd crd, String namespace) {
        // Read InstallPlans first, so that the CSV of a complete plan is always seen below.
        boolean planned = olm.plans.in(namespace).stream().anyMatch(plan -> isWriting(plan, crd));
        List<ClusterServiceVersion> csvs = olm.originals(namespace);
        return planned
                || csvs.stream()
                        .filter(csv -> ConversionWebhookRenderer.crds(csv).contains(crd.name()))
                        .anyMatch(csv -> new CsvReplacementRelations(csv, csvs, other -> false)
                                .later().stream().noneMatch(CsvPhaseHistory::hasStarted));
    }

    private static boolean isWriting(InstallPlan plan, Crd crd) {
        return !plan.isComplete()
                && plan.spec().approved()
                && plan.status().plan().stream()
                        .anyMatch(step -> step.resource().name().equals(crd.name()));
    }
}
