package dev.jolm.manager.v0.rbac;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.tenant.TenantCatalogAuthorizer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reconciles the user-facing ClusterRoles for each API that a running CSV provides. Keys are their name prefixes. */
public final class ProvidedApiRolesReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final CacheRegistry cacheRegistry;
    private final ObjectWriter writer;
    private final TenantCatalogAuthorizer tenantAuthorizer;
    private final Function<ObjectKey, List<ClusterServiceVersion>> providers;

    public ProvidedApiRolesReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            CacheRegistry cacheRegistry,
            ObjectWriter writer,
            TenantCatalogAuthorizer tenantAuthorizer) {
        this.tenantAuthorizer = tenantAuthorizer;
        this.olm = olm;
        this.rbac = rbac;
        this.cacheRegistry = cacheRegistry;
        this.writer = writer;
        this.providers = olm.csvs.index(ProvidedApiRolesReconciler::namePrefixes);
    }

    @Override
    public String name() {
        return "api-roles";
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.MEDIUM;
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(8);
    }

    @Override
    public String tenantOf(ObjectKey stem) {
        return providers.apply(stem).stream()
                .findFirst()
                .map(Resource::namespace)
                .orElse(stem.name());
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.csvs, ProvidedApiRolesReconciler::namePrefixes);
        triggers.on(
                rbac.clusterRoles,
                role -> Stream.of(ObjectKey.cluster(ProvidedApiRoleRenderer.stem(role.name())))
                        .filter(stem -> !providers.apply(stem).isEmpty())
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey stem) {
        List<ProvidedApiRoleRenderer.Api> apis = providers.apply(stem).stream()
                .flatMap(csv -> ProvidedApiRoleRenderer.apis(csv).stream())
                .filter(api -> api.stem().equals(stem.name()))
                .distinct()
                .toList();
        Map<ProvidedApiRoleRenderer.Api, Resource> definitions = new LinkedHashMap<>();
        apis.forEach(api -> cacheRegistry
                .find(api.definedBy().gvk(), ObjectKey.cluster(api.definition()))
                .filter(found -> !found.isDeleting() && mayGrantAccess(stem, api))
                .ifPresent(found -> definitions.put(api, found)));
        if (!definitions.isEmpty()) {
            IndependentWriteRunner.forEach(ProvidedApiRoleRenderer.of(stem.name(), definitions), writer::apply);
        }
        return definitions.size() == apis.size() ? Requeue.ON_CHANGE : Requeue.BACK_OFF;
    }

    private boolean mayGrantAccess(ObjectKey stem, ProvidedApiRoleRenderer.Api api) {
        return providers.apply(stem).stream()
                .anyMatch(csv ->
                        ProvidedApiRoleRenderer.apis(csv).contains(api) && tenantAuthorizer.mayGrantAccess(csv, api));
    }

    /**
     * Kubernetes can aggregate the roles while the pods start. Webhooks and APIServices are registered only after that,
     * and users must not get to write objects that an operator's webhook has not seen.
     */
    private static boolean isOpenToUsers(ClusterServiceVersion csv) {
        return csv.isIn(CsvPhase.Succeeded)
                || (csv.isIn(CsvPhase.Installing)
                        && csv.spec().webhookdefinitions().isEmpty()
                        && csv.spec().ownedApiServices().isEmpty());
    }

    private static List<ObjectKey> namePrefixes(ClusterServiceVersion csv) {
        return csv.isCopy() || !isOpenToUsers(csv)
                ? List.of()
                : ProvidedApiRoleRenderer.apis(csv).stream()
                        .map(api -> ObjectKey.cluster(api.stem()))
                        .toList();
    }
}
