package dev.jolm.manager.v0.csv;

import dev.jolm.api.Crd;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.CsvRequirementChecker;
import dev.jolm.engine.csv.CsvState;
import dev.jolm.engine.render.ApiServiceRenderer;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.cluster.RoleBindingIndex;
import dev.jolm.manager.v0.install.CsvOwnedObjectIndex;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Maps watch events to the CSVs to reconcile. OperatorGroup events are handled by the membership resolver. */
final class CsvWatchEventMapper {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final Function<ObjectKey, List<ClusterServiceVersion>> byOwnerKey;
    private final Function<ObjectKey, List<ClusterServiceVersion>> byAccount;
    private final Function<String, List<ClusterServiceVersion>> byApi;

    CsvWatchEventMapper(OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.byOwnerKey = olm.csvs.index(csv -> List.of(Labels.ownerKey(csv.key())));
        this.byAccount = olm.csvs.index(csv -> CsvRequirementChecker.accounts(csv).stream()
                .map(name -> new ObjectKey(csv.namespace(), name))
                .toList());
        this.byApi = olm.csvs.index(CsvWatchEventMapper::apis);
    }

    void watchCsvs(ReconcileTriggers triggers) {
        // Ignore changes to the message alone. An error whose text differs each time would be retried without backoff.
        triggers.on(
                olm.csvs,
                (before, after) -> hasChanged(before, after)
                        || !before.annotations().equals(after.annotations())
                        || !before.finalizers().equals(after.finalizers()),
                csv -> List.of(csv.key()));
        triggers.on(olm.csvs, CsvWatchEventMapper::hasChanged, this::affectedBy);
        triggers.on(
                olm.operatorConditions,
                condition -> unsettledIn(condition.namespace()).toList());
        triggers.on(
                olm.subscriptions,
                (before, after) -> before.generation() != after.generation()
                        || !DeploymentSettings.of(before).equals(DeploymentSettings.of(after))
                        || StorageMigrationProgress.isDisabledBy(before) != StorageMigrationProgress.isDisabledBy(after)
                        || !DeploymentSettings.configuredBy(before).equals(DeploymentSettings.configuredBy(after)),
                DeploymentSettings::configuredBy);
    }

    void watchObjects(ReconcileTriggers triggers, CsvOwnedObjectIndex ownedObjects, OpenShiftProxyWatcher proxy) {
        ownedObjects.caches().forEach(cache -> triggers.on(cache, this::owners));
        triggers.on(builtIn.apiServices, apiService -> keys(byApi.apply(apiService.name())));
        triggers.on(
                builtIn.crds,
                crd -> crd.name().equals(OpenShiftProxyWatcher.CRD)
                        ? olm.csvs.keys()
                        : Stream.of(crd.name(), Crd.of(crd).group())
                                .flatMap(term -> keys(byApi.apply(term)).stream())
                                .toList());
        proxy.onChange(() -> olm.csvs.keys().forEach(csv -> triggers.wake(csv, "Proxy cluster")));
    }

    void watchRbac(ReconcileTriggers triggers, RoleBindingIndex bindingIndex) {
        triggers.on(rbac.serviceAccounts, account -> usersOf(List.of(account.key())));
        Stream.of(rbac.roleBindings, rbac.clusterRoleBindings)
                .forEach(cache -> triggers.on(cache, binding -> usersOf(RoleBindingIndex.accounts(binding))));
        Stream.of(rbac.roles, rbac.clusterRoles)
                .forEach(cache -> triggers.on(cache, role -> usersOf(bindingIndex.boundTo(role))));
    }

    private static boolean hasChanged(ClusterServiceVersion before, ClusterServiceVersion after) {
        return before.generation() != after.generation()
                || !before.annotation(RollbackAnnotations.WITHDRAWN_FOR)
                        .equals(after.annotation(RollbackAnnotations.WITHDRAWN_FOR))
                || !CsvState.of(before.status()).hasSamePhaseAndReason(CsvState.of(after.status()))
                || !before.status().conditions().equals(after.status().conditions());
    }

    /** The CSVs that run as, or are installed by, one of these ServiceAccounts. */
    private List<ObjectKey> usersOf(List<ObjectKey> accounts) {
        return accounts.stream()
                .flatMap(account -> {
                    boolean installs = olm.groups.in(account.namespace()).stream()
                            .anyMatch(group -> group.spec().serviceAccountName().equals(account.name()));
                    return installs
                            ? olm.csvs.keysIn(account.namespace()).stream()
                            : keys(byAccount.apply(account)).stream();
                })
                .toList();
    }

    /** Includes owners that no longer exist, so that their leftover objects are cleaned up. */
    List<ObjectKey> owners(Resource object) {
        return CsvReplacementRelations.owners(object).stream()
                .map(owner -> byOwnerKey.apply(owner).stream()
                        .map(Resource::key)
                        .findFirst()
                        .orElse(owner))
                .toList();
    }

    /**
     * The CSVs that a change to this one can affect: the one that it replaces, and those in its namespace that are not
     * settled.
     */
    private List<ObjectKey> affectedBy(ClusterServiceVersion csv) {
        return Stream.concat(
                        olm.csvs.get(csv.namespace(), csv.spec().replaces()).map(Resource::key).stream(),
                        unsettledIn(csv.namespace()))
                .toList();
    }

    private Stream<ObjectKey> unsettledIn(String namespace) {
        return olm.csvs.in(namespace).stream()
                .filter(csv -> !csv.isIn(CsvPhase.Succeeded)
                        || csv.annotation(RollbackAnnotations.WITHDRAWN_FOR).isPresent())
                .map(Resource::key);
    }

    /** The names of the CRDs and APIServices that a CSV owns or requires, and the API groups of its native APIs. */
    private static List<String> apis(ClusterServiceVersion csv) {
        CsvSpec spec = csv.spec();
        return Stream.of(
                        Stream.concat(spec.ownedCrds().stream(), spec.requiredCrds().stream())
                                .map(CsvSpec.CrdDescription::name),
                        Stream.concat(spec.ownedApiServices().stream(), spec.requiredApiServices().stream())
                                .map(api -> ApiServiceRenderer.name(api.gvk())),
                        spec.nativeAPIs().stream().flatMap(api -> Stream.of(api.group(), ApiServiceRenderer.name(api))))
                .flatMap(Function.identity())
                .toList();
    }

    private static List<ObjectKey> keys(List<ClusterServiceVersion> csvs) {
        return csvs.stream().map(Resource::key).toList();
    }
}
