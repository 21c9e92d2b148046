package dev.jolm.manager.v0.install;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Indexes objects by the CSV that owns them, through owner labels or owner references. */
public final class CsvOwnedObjectIndex {
    private final Map<ObjectCache<KubeObject>, Function<ObjectKey, List<KubeObject>>> byOwner = new LinkedHashMap<>();
    private final Function<ObjectKey, List<KubeObject>> crdsByConverter;

    public CsvOwnedObjectIndex(RbacCaches rbac, KubernetesKindCaches builtIn) {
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
                .forEach(cache -> byOwner.put(cache, cache.index(CsvOwnedObjectIndex::owners)));
        this.crdsByConverter =
                builtIn.crds.index(crd -> Crd.of(crd).webhookService().stream().toList());
    }

    /**
     * jolm's package API can still have the owner labels of upstream's package server, and must not be deleted with
     * that CSV.
     */
    private static List<ObjectKey> owners(Resource object) {
        return UpstreamOlmDetector.isServedByJolm(object) ? List.of() : CsvReplacementRelations.owners(object);
    }

    public Set<ObjectCache<KubeObject>> caches() {
        return byOwner.keySet();
    }

    public List<KubeObject> of(ObjectKey csv, List<ObjectCache<KubeObject>> kinds) {
        return kinds.stream()
                .flatMap(cache -> requireNonNull(byOwner.get(cache)).apply(Labels.ownerKey(csv)).stream())
                .toList();
    }

    public List<KubeObject> crdsConvertedBy(ObjectKey service) {
        return crdsByConverter.apply(service);
    }

    /** The CSVs that use a bundle object, other than {@code except} and those being deleted. */
    public static List<ClusterServiceVersion> users(OlmCaches olm, Resource live, ObjectKey except) {
        return SharedOwnershipMetadata.users(live).stream()
                .filter(key -> !key.equals(except))
                .flatMap(key -> olm.csvs.get(key).stream())
                .filter(csv -> !csv.isCopy() && !csv.isDeleting())
                .toList();
    }

    /** The same as {@link #users}, in the form that the ownership policy takes. */
    public static List<OwningRelease> installs(OlmCaches olm, Resource live, ObjectKey except) {
        return users(olm, live, except).stream().map(OwningRelease::of).toList();
    }

    /** The managed fields that an InstallPlan applied from a bundle, or a missing node if there are none. */
    public static JsonNode shippedFields(Resource object) {
        return Json.items(object.metadata().path("managedFields"))
                .filter(entry -> entry.path("manager").asText().equals(KubeClient.FIELD_MANAGER)
                        && entry.path("operation").asText().equals("Apply"))
                .map(entry -> entry.path("fieldsV1"))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }
}
