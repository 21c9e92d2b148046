package dev.jolm.manager.install;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Cache;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.model.Crd;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.upstream.UpstreamOlm;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The objects that each CSV owns, by owner labels or owner references. */
public final class OwnedObjectIndex {
    private final Map<Cache<KubeObject>, Function<Key, List<KubeObject>>> byOwner = new LinkedHashMap<>();
    private final Function<Key, List<KubeObject>> crdsByConverter;

    public OwnedObjectIndex(RbacCaches rbac, BuiltInCaches builtIn) {
        Stream.of(
                        builtIn.deployments,
                        builtIn.services,
                        builtIn.secrets,
                        rbac.roles,
                        rbac.roleBindings,
                        rbac.clusterRoles,
                        rbac.clusterRoleBindings,
                        builtIn.validatingWebhooks,
                        builtIn.mutatingWebhooks,
                        builtIn.apiServices)
                .forEach(cache -> byOwner.put(cache, cache.index(OwnedObjectIndex::owners)));
        this.crdsByConverter =
                builtIn.crds.index(crd -> Crd.of(crd).webhookService().stream().toList());
    }

    /** jolm's package API may still bear the labels of upstream's package server, and must outlive that. */
    private static List<Key> owners(Resource object) {
        return UpstreamOlm.isServedByJolm(object) ? List.of() : Lineage.owners(object);
    }

    public Set<Cache<KubeObject>> caches() {
        return byOwner.keySet();
    }

    public List<KubeObject> of(Key csv, List<Cache<KubeObject>> kinds) {
        return kinds.stream()
                .flatMap(cache -> requireNonNull(byOwner.get(cache)).apply(Labels.ownerKey(csv)).stream())
                .toList();
    }

    public List<KubeObject> crdsConvertedBy(Key service) {
        return crdsByConverter.apply(service);
    }

    /** The CSVs that use an object of a bundle and are not being deleted, but for one. */
    public static List<ClusterServiceVersion> users(OlmCaches olm, Resource live, Key except) {
        return Ownership.users(live).stream()
                .filter(key -> !key.equals(except))
                .flatMap(key -> olm.csvs.get(key).stream())
                .filter(csv -> !csv.isCopy() && !csv.isDeleting())
                .toList();
    }

    /** As {@link #users}, for the rules of ownership. */
    public static List<Install> installs(OlmCaches olm, Resource live, Key except) {
        return users(olm, live, except).stream().map(Install::of).toList();
    }

    /** The fields of an object that an InstallPlan applied from a bundle; a missing node if none did. */
    public static JsonNode shippedFields(Resource object) {
        return Json.items(object.metadata().path("managedFields"))
                .filter(entry -> entry.path("manager").asText().equals(Kube.FIELD_MANAGER)
                        && entry.path("operation").asText().equals("Apply"))
                .map(entry -> entry.path("fieldsV1"))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }
}
