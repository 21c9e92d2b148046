package dev.jolm.manager.rbac;

import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.tenant.Tenancy;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvPhase;
import dev.jolm.planner.rbac.ApiRoles;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps the users' ClusterRoles for each API that a Succeeded CSV provides. Keys are the stems of their names. */
public final class ApiRolesReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final Caches caches;
    private final Writer writer;
    private final Tenancy tenancy;
    private final Function<Key, List<ClusterServiceVersion>> providers;

    public ApiRolesReconciler(OlmCaches olm, RbacCaches rbac, Caches caches, Writer writer, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.olm = olm;
        this.rbac = rbac;
        this.caches = caches;
        this.writer = writer;
        this.providers = olm.csvs.index(ApiRolesReconciler::stems);
    }

    @Override
    public String name() {
        return "api-roles";
    }

    /** Each ClusterRole that is written makes the control plane work out all aggregated roles anew. */
    @Override
    public Duration givesWayFor(Duration queued) {
        return Duration.ofSeconds(20).minus(queued);
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(olm.csvs, ApiRolesReconciler::stems);
        triggers.on(
                rbac.clusterRoles,
                role -> Stream.of(Key.cluster(ApiRoles.stem(role.name())))
                        .filter(stem -> !providers.apply(stem).isEmpty())
                        .toList());
    }

    @Override
    public Next reconcile(Key stem) {
        List<ApiRoles.Api> apis = providers.apply(stem).stream()
                .flatMap(csv -> ApiRoles.apis(csv).stream())
                .filter(api -> api.stem().equals(stem.name()))
                .distinct()
                .toList();
        Map<ApiRoles.Api, Resource> definitions = new LinkedHashMap<>();
        apis.forEach(api -> caches.find(api.definedBy().gvk(), Key.cluster(api.definition()))
                .filter(found -> !found.isDeleting() && mayOpen(stem, api))
                .ifPresent(found -> definitions.put(api, found)));
        if (!definitions.isEmpty()) {
            ApiRoles.of(stem.name(), definitions).forEach(writer::apply);
        }
        return definitions.size() == apis.size() ? Next.ON_CHANGE : Next.BACK_OFF;
    }

    private boolean mayOpen(Key stem, ApiRoles.Api api) {
        return providers.apply(stem).stream()
                .anyMatch(csv -> ApiRoles.apis(csv).contains(api) && tenancy.mayOpen(csv, api));
    }

    private static List<Key> stems(ClusterServiceVersion csv) {
        return csv.isCopy() || !csv.isIn(CsvPhase.Succeeded)
                ? List.of()
                : ApiRoles.apis(csv).stream()
                        .map(api -> Key.cluster(api.stem()))
                        .toList();
    }
}
