package dev.jolm.manager.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Striped;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.install.OwnedObjectIndex;
import dev.jolm.manager.install.UpstreamAdoption;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.model.api.Subscription;
import dev.jolm.model.upgrade.RemovedFields;
import dev.jolm.planner.crd.CrdDecision;
import dev.jolm.planner.crd.CrdPolicy;
import dev.jolm.planner.crd.CrdRequest;
import dev.jolm.planner.crd.StorageMigration;
import dev.jolm.planner.crd.StoredObjects;
import dev.jolm.planner.plan.Finding;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Steps;
import dev.jolm.planner.render.BundleObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Every CRD of a bundle is written here, whether for an install, an upgrade, a rollback or a repair, as {@link CrdPolicy} allows. */
public final class CrdGate {
    private static final int LOCKS = 1024;

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Kube kube;
    private final Striped<Lock> locks = Striped.lazyWeakLock(LOCKS);

    public CrdGate(OlmCaches olm, BuiltInCaches builtIn, Kube kube) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.kube = kube;
    }

    /** What installing a CRD would do now. The CSV need not exist yet. */
    public CrdOutcome decide(BundleObject bundleObject, ClusterServiceVersion csv, List<Subscription> subscriptions) {
        return decide(bundleObject, csv, subscriptions, null);
    }

    /** @param projected the CRD that earlier steps would have written by then; null for the live one */
    public CrdOutcome decide(
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            List<Subscription> subscriptions,
            @Nullable Crd projected) {
        Crd real = builtIn.crds
                .get(bundleObject.key())
                .flatMap(cached -> kube.get(Types.CRD, bundleObject.key()))
                .map(Crd::of)
                .orElse(null);
        Crd live = projected == null ? real : projected;
        CustomResources objects = real == null ? null : new CustomResources(kube, real);
        StoredObjects seen = StoredObjects.NONE;
        if (real != null && objects != null) {
            seen = projected == null ? objects : objects.under(real, projected);
        }
        List<ClusterServiceVersion> users = live == null ? List.of() : OwnedObjectIndex.users(olm, live, csv.key());
        var request = new CrdRequest(
                new Crd(Ownership.claim(bundleObject, Install.of(csv), live)),
                csv,
                users,
                upgrades(users),
                subscriptions.stream().noneMatch(StorageMigration::isTurnedOffBy)
                        && (real == null || !StorageMigrator.isTurnedOff(olm, real)));
        CrdDecision decision = CrdPolicy.decide(request, live, seen);
        return new CrdOutcome(
                bundleObject, csv, subscriptions, live, decision, objects != null && objects.wereListed());
    }

    /** Two operators that leave a version together would otherwise wait for each other. */
    private Map<Key, CrdRequest.Upgrade> upgrades(List<ClusterServiceVersion> users) {
        Map<Key, CrdRequest.Upgrade> upgrades = new HashMap<>();
        users.forEach(user -> olm.plans.in(user.namespace()).stream()
                .filter(plan -> plan.spec().approved())
                .filter(plan -> !plan.isComplete() || user.isIn(CsvPhase.Replacing) || user.isIn(CsvPhase.Deleting))
                .forEach(plan -> Steps.releases(plan.status()).stream()
                        .filter(release -> release.replaces().equals(user.name()))
                        .forEach(release -> upgrades.put(
                                user.key(),
                                new CrdRequest.Upgrade(
                                        release.providedApis(),
                                        RemovedFields.listedOn(plan)
                                                .map(RemovedFields::fields)
                                                .orElse(List.of()))))));
        return upgrades;
    }

    /** Has the API server check the write, and store nothing. */
    public void rehearse(Writer writer, CrdOutcome change) {
        change.write().ifPresent(write -> {
            Crd live = change.live();
            try {
                if (live == null
                        || (write.migration() == null && isCurrent(change) && !needsPatch(live, write.next()))) {
                    writer.rehearse(write.next().json());
                } else {
                    // An apply to the CRD as it is now would be rejected for what changes before the write.
                    writer.rehearseCreate(write.next().json());
                }
            } catch (ApiException e) {
                if (!e.isConflict() && !UpstreamAdoption.clashesWithUpstream(live, e)) {
                    throw e;
                }
            }
        });
    }

    /**
     * Carries out a decision, which is made again if it may be out of date: writes the CRD, joins its users, or starts
     * the migration that must come first. Nothing is written if it is a refusal, or removes fields with no approval.
     *
     * @param labels component labels for a CRD that is written
     * @return the decision that counted
     */
    public CrdOutcome install(
            Writer writer, CrdOutcome foreseen, Map<String, String> labels, Predicate<RemovedFields> approved) {
        Lock lock = locks.get(foreseen.bundleObject().name());
        lock.lock();
        try {
            UpstreamAdoption.takeBundleFields(
                    kube,
                    writer,
                    Types.CRD,
                    foreseen.write()
                            .flatMap(any ->
                                    builtIn.crds.get(foreseen.bundleObject().key()))
                            .orElse(null));
            CrdOutcome change = isCurrent(foreseen) && !foreseen.dependsOnObjects()
                    ? foreseen
                    : decide(foreseen.bundleObject(), foreseen.csv(), foreseen.subscriptions());
            Crd live = change.live();
            // The apply that creates a CRD would also overwrite one that the cache does not show yet.
            if (live == null && kube.get(Types.CRD, change.bundleObject().key()).isPresent()) {
                throw ApiException.conflict(change.bundleObject().describe() + " has just been created");
            }
            if (change.decision() instanceof CrdDecision.Keep && live != null) {
                join(writer, change.bundleObject(), change.csv(), live);
            } else if (change.objections().isEmpty()
                    && change.removedFields().stream().allMatch(approved)) {
                change.write().ifPresent(write -> write(writer, change, write, labels));
            }
            return change;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Restores a CRD of an installed CSV if it is missing, or if an older release in another namespace restored it first.
     *
     * @return what stands in the way
     */
    public List<Finding> restore(
            Writer writer,
            BundleObject bundleObject,
            ClusterServiceVersion csv,
            Map<String, String> labels,
            boolean superseded) {
        Resource live = builtIn.crds.get(bundleObject.key()).orElse(null);
        if (live == null
                || (!superseded
                        && Ownership.isFromOlderRelease(
                                live, Install.of(csv), OwnedObjectIndex.installs(olm, live, csv.key())))) {
            CrdOutcome change = install(writer, decide(bundleObject, csv, List.of()), labels, removed -> false);
            return change.removedFields()
                    .map(removed -> List.of(new Finding(
                            Finding.Reason.UnsafeCrdChange, removed.message() + "; remove those values first")))
                    .orElseGet(change::findings);
        }
        if (!superseded) {
            Ownership.join(bundleObject, Install.of(csv), live, false).ifPresent(patch -> writer.patch(live, patch));
        }
        return List.of();
    }

    private static void join(Writer writer, BundleObject bundleObject, ClusterServiceVersion csv, Crd live) {
        Ownership.join(bundleObject, Install.of(csv), live, true).ifPresent(patch -> writer.patch(live, patch));
    }

    private void write(Writer writer, CrdOutcome change, CrdDecision.Write write, Map<String, String> labels) {
        Crd live = change.live();
        Crd migration = write.migration();
        if (live != null && migration != null) {
            CrdPatches.send(writer, live, migration);
            return;
        }
        Crd next = write.next();
        // The patch names the writer too, so that the outgoing CSV leaves its result alone.
        Resource base =
                live != null && needsPatch(live, next) ? CrdPatches.send(writer, live, next, Ownership.WRITER) : live;
        writer.apply(next.json(), (ObjectNode object) -> {
            labels.forEach(object.withObject("/metadata/labels")::put);
            if (base != null) {
                object.withObject("/metadata").put("resourceVersion", base.resourceVersion());
                Ownership.carry(
                        object,
                        base,
                        OwnedObjectIndex.installs(olm, base, change.csv().key()));
            }
        });
    }

    /** An apply removes only what an earlier apply set, and conversion is also wired by patches. */
    private static boolean needsPatch(Crd live, Crd next) {
        return (live.hasWebhook() && !next.hasWebhook())
                || Crd.STATE.stream()
                        .anyMatch(key -> live.annotation(key).isPresent()
                                && next.annotation(key).isEmpty());
    }

    /** Whether the CRD that was decided about is the one in the cluster. */
    private boolean isCurrent(CrdOutcome change) {
        Crd live = change.live();
        return Objects.equals(
                live == null ? null : live.resourceVersion(),
                builtIn.crds
                        .get(change.bundleObject().key())
                        .map(Resource::resourceVersion)
                        .orElse(null));
    }
}
