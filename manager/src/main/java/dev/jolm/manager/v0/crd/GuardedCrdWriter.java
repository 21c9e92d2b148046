package dev.jolm.manager.v0.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.crd.CrdInstallRequest;
import dev.jolm.engine.crd.CrdUpdateDecision;
import dev.jolm.engine.crd.CrdUpdatePolicy;
import dev.jolm.engine.crd.CustomResourceSource;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.KeyedLocks;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import dev.jolm.manager.v0.install.UpstreamObjectAdopter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes every bundle CRD, for installs, upgrades, rollbacks and repairs, as {@link CrdUpdatePolicy} allows. */
public final class GuardedCrdWriter {

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final KeyedLocks<String> locks = new KeyedLocks<>();

    public GuardedCrdWriter(OlmCaches olm, KubernetesKindCaches builtIn, KubeClient kube) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
    }

    /** What installing a CRD would do now. The CSV need not exist yet. */
    public CrdWriteCheckResult decide(
            BundleObject bundleObject, ClusterServiceVersion csv, List<Subscription> subscriptions) {
        return decide(bundleObject, csv, subscriptions, null);
    }

    /** @param projected the CRD as earlier steps would leave it; null to use the live CRD */
    public CrdWriteCheckResult decide(
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            List<Subscription> subscriptions,
            @Nullable Crd projected) {
        Crd real = builtIn.crds
                .get(bundleObject.key())
                .flatMap(cached -> kube.get(BuiltInTypes.CRD, bundleObject.key()))
                .map(Crd::of)
                .orElse(null);
        Crd live = projected == null ? real : projected;
        CustomResourceReader objects = real == null ? null : new CustomResourceReader(kube, real);
        CustomResourceSource seen = CustomResourceSource.NONE;
        if (real != null && objects != null) {
            seen = projected == null ? objects : objects.under(real, projected);
        }
        List<ClusterServiceVersion> users = live == null ? List.of() : CsvOwnedObjectIndex.users(olm, live, csv.key());
        var request = new CrdInstallRequest(
                new Crd(SharedOwnershipMetadata.claim(bundleObject, OwningRelease.of(csv), live)),
                csv,
                users,
                upgrades(users),
                subscriptions.stream().noneMatch(StorageMigrationProgress::isDisabledBy)
                        && (real == null || !StorageMigrator.isDisabled(olm, real)));
        CrdUpdateDecision decision = CrdUpdatePolicy.decide(request, live, seen);
        return new CrdWriteCheckResult(
                bundleObject, csv, subscriptions, live, decision, objects != null && objects.wereListed());
    }

    /** Without this, two operators that drop a version together would wait for each other. */
    private Map<ObjectKey, CrdInstallRequest.Upgrade> upgrades(List<ClusterServiceVersion> users) {
        Map<ObjectKey, CrdInstallRequest.Upgrade> upgrades = new HashMap<>();
        users.forEach(user -> olm.plans.in(user.namespace()).stream()
                .filter(plan -> plan.spec().approved())
                .filter(plan -> !plan.isComplete() || user.isIn(CsvPhase.Replacing) || user.isIn(CsvPhase.Deleting))
                .forEach(plan -> InstallPlanStepConverter.releases(plan.status()).stream()
                        .filter(release -> release.replaces().equals(user.name()))
                        .forEach(release -> upgrades.put(
                                user.key(),
                                new CrdInstallRequest.Upgrade(
                                        release.providedApis(),
                                        RemovedCrdFields.listedOn(plan)
                                                .map(RemovedCrdFields::fields)
                                                .orElse(List.of()))))));
        return upgrades;
    }

    /** Validates the write with a server-side dry run. */
    public void dryRun(ObjectWriter writer, CrdWriteCheckResult change) {
        change.write().ifPresent(write -> {
            Crd live = change.live();
            try {
                if (live == null
                        || (write.migration() == null && isCurrent(change) && !needsPatch(live, write.next()))) {
                    writer.dryRunApply(write.next().json());
                } else {
                    // An apply to the current CRD would be rejected because of state that changes before the real
                    // write.
                    writer.dryRunCreate(write.next().json());
                }
            } catch (ApiException e) {
                if (!e.isConflict() && !UpstreamObjectAdopter.clashesWithUpstream(live, e)) {
                    throw e;
                }
            }
        });
    }

    /**
     * Executes a decision, after recomputing it if it may be stale: writes the CRD, adds the CSV to its users, or
     * starts the migration that must run first. Writes nothing if the CRD is rejected, or would lose fields without
     * approval.
     *
     * @param labels component labels to set if the CRD is written
     * @return the decision that was used
     */
    public CrdWriteCheckResult install(
            ObjectWriter writer,
            CrdWriteCheckResult planned,
            Map<String, String> labels,
            Predicate<RemovedCrdFields> approved) {
        return locks.with(planned.bundleObject().name(), () -> {
            UpstreamObjectAdopter.takeBundleFields(
                    kube,
                    writer,
                    BuiltInTypes.CRD,
                    planned.write()
                            .flatMap(any ->
                                    builtIn.crds.get(planned.bundleObject().key()))
                            .orElse(null));
            CrdWriteCheckResult change = isCurrent(planned) && !planned.dependsOnObjects()
                    ? planned
                    : decide(planned.bundleObject(), planned.csv(), planned.subscriptions());
            Crd live = change.live();
            // An apply that is meant to create the CRD would overwrite one that is not in the cache yet.
            if (live == null
                    && kube.get(BuiltInTypes.CRD, change.bundleObject().key()).isPresent()) {
                throw ApiException.conflict(change.bundleObject().describe() + " has just been created");
            }
            if (change.decision() instanceof CrdUpdateDecision.Keep && live != null) {
                join(writer, change.bundleObject(), change.csv(), live);
            } else if (change.blockingFindings().isEmpty()
                    && change.removedFields().stream().allMatch(approved)) {
                change.write().ifPresent(write -> write(writer, change, write, labels));
            }
            return change;
        });
    }

    /**
     * Restores a CRD of an installed CSV if it is missing, or if an older release in another namespace restored it
     * first.
     *
     * @return the findings that block the restore
     */
    public List<InstallPlanProblem> restore(
            ObjectWriter writer,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            boolean superseded) {
        Resource live = builtIn.crds.get(bundleObject.key()).orElse(null);
        if (live == null
                || (!superseded
                        && SharedOwnershipMetadata.isFromOlderRelease(
                                live, OwningRelease.of(csv), CsvOwnedObjectIndex.installs(olm, live, csv.key())))) {
            CrdWriteCheckResult change =
                    install(writer, decide(bundleObject, csv, List.of()), labels, removed -> false);
            return change.removedFields()
                    .map(removed -> List.of(new InstallPlanProblem(
                            InstallPlanProblem.Reason.UnsafeCrdChange,
                            removed.message() + "; remove those values first")))
                    .orElseGet(change::findings);
        }
        if (!superseded) {
            SharedOwnershipMetadata.join(bundleObject, OwningRelease.of(csv), live, false)
                    .ifPresent(patch -> writer.patch(live, patch));
        }
        return List.of();
    }

    private static void join(ObjectWriter writer, BundleObject bundleObject, ClusterServiceVersion csv, Crd live) {
        SharedOwnershipMetadata.join(bundleObject, OwningRelease.of(csv), live, true)
                .ifPresent(patch -> writer.patch(live, patch));
    }

    private void write(
            ObjectWriter writer,
            CrdWriteCheckResult change,
            CrdUpdateDecision.Write write,
            Map<String, String> labels) {
        Crd live = change.live();
        Crd migration = write.migration();
        if (live != null && migration != null) {
            CrdVersionPatcher.send(writer, live, migration);
            return;
        }
        Crd next = write.next();
        // The patch also records the writer, so that the outgoing CSV does not undo it.
        Resource base = live != null && needsPatch(live, next)
                ? CrdVersionPatcher.send(writer, live, next, SharedOwnershipMetadata.WRITER)
                : live;
        writer.apply(next.json(), (ObjectNode object) -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (base != null) {
                object.withObject("/metadata").put("resourceVersion", base.resourceVersion());
                SharedOwnershipMetadata.keepUsers(
                        object,
                        base,
                        CsvOwnedObjectIndex.installs(olm, base, change.csv().key()));
            }
        });
    }

    /** An apply removes only fields that an earlier apply set, but conversion is also set by patches. */
    private static boolean needsPatch(Crd live, Crd next) {
        return (live.hasWebhook() && !next.hasWebhook())
                || Crd.STATE.stream()
                        .anyMatch(key -> live.annotation(key).isPresent()
                                && next.annotation(key).isEmpty());
    }

    /** Whether the decision is based on the CRD that is now in the cluster. */
    private boolean isCurrent(CrdWriteCheckResult change) {
        Crd live = change.live();
        return Objects.equals(
                live == null ? null : live.resourceVersion(),
                builtIn.crds
                        .get(change.bundleObject().key())
                        .map(Resource::resourceVersion)
                        .orElse(null));
    }
}
