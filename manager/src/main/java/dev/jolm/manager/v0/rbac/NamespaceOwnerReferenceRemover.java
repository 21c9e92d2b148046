package dev.jolm.manager.v0.rbac;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.List;

/**
 * Removes the Namespace owner references that a teardown set on operators' cluster-scoped objects. While a manager
 * runs, such an object can pass to an operator in another namespace, and must then outlive the original one. Keys are
 * object names.
 */
public final class NamespaceOwnerReferenceRemover implements Reconciler {
    private final OlmCaches olm;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final List<ObjectCache<KubeObject>> caches;

    public NamespaceOwnerReferenceRemover(
            OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn, KubeClient kube, ObjectWriter writer) {
        this.olm = olm;
        this.kube = kube;
        this.writer = writer;
        this.caches = List.of(
                rbac.clusterRoles,
                rbac.clusterRoleBindings,
                builtIn.validatingWebhooks,
                builtIn.mutatingWebhooks,
                builtIn.apiServices);
    }

    @Override
    public String name() {
        return "namespace-owners";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        caches.forEach(
                cache -> triggers.on(cache, object -> hasNamespaceOwner(object) ? List.of(object.key()) : List.of()));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        // The caches keep only the managedFields entries of server-side applies.
        caches.forEach(cache -> cache.get(key)
                .filter(NamespaceOwnerReferenceRemover::hasNamespaceOwner)
                .flatMap(cached -> kube.get(cache.type(), key))
                .filter(live -> hasNamespaceOwner(live) && hasTeardownOwner(live) && hasOperator(live))
                .ifPresent(live -> writer.replaceMetadataList(
                        live,
                        "ownerReferences",
                        Json.items(live.metadata().path("ownerReferences"))
                                .filter(owner -> !owner.path("kind").asText().equals(BuiltInTypes.NAMESPACE.kind()))
                                .toList())));
        return Requeue.ON_CHANGE;
    }

    private static boolean hasNamespaceOwner(Resource object) {
        return Labels.owner(object, ClusterServiceVersion.TYPE).isPresent()
                && object.owners().stream().anyMatch(owner -> owner.kind().equals(BuiltInTypes.NAMESPACE.kind()));
    }

    private static boolean hasTeardownOwner(Resource live) {
        return Json.items(live.metadata().path("managedFields"))
                .anyMatch(entry -> entry.path("manager").asText().equals(KubeClient.FIELD_MANAGER)
                        && entry.at("/fieldsV1/f:metadata").has("f:ownerReferences"));
    }

    /** Nothing else would remove an object whose CSV was deleted while no manager was running. */
    private boolean hasOperator(Resource object) {
        return SharedOwnershipMetadata.users(object).stream()
                .anyMatch(user -> olm.originals(user.namespace()).stream()
                        .anyMatch(csv -> Labels.ownerKey(csv.key()).equals(Labels.ownerKey(user))));
    }
}
