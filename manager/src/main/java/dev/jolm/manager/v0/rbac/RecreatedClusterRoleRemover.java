package dev.jolm.manager.v0.rbac;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Deletes an OperatorGroup's or a bundle's ClusterRole that Kubernetes has recreated. Its aggregation controller writes
 * rules by server-side apply, so a write that races with the deletion brings the role back, with nothing but its rules.
 */
public final class RecreatedClusterRoleRemover implements Reconciler {
    private static final String AGGREGATION_CONTROLLER = "clusterrole-aggregation-controller";

    private final RbacCaches rbac;
    private final KubeClient kube;
    private final ObjectWriter writer;

    /** Once recreated, a bundle's role has nothing left that shows whose it was. */
    private final Set<String> aggregatedBundleRoles = ConcurrentHashMap.newKeySet();

    public RecreatedClusterRoleRemover(RbacCaches rbac, KubeClient kube, ObjectWriter writer) {
        this.rbac = rbac;
        this.kube = kube;
        this.writer = writer;
    }

    @Override
    public String name() {
        return "recreated-cluster-roles";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        rbac.clusterRoles.onChange((before, after) -> {
            if (after != null && after.json().has("aggregationRule") && SharedOwnershipMetadata.isFromBundle(after)) {
                aggregatedBundleRoles.add(after.name());
            }
        });
        triggers.on(rbac.clusterRoles, role -> mayBeRecreated(role) ? List.of(role.key()) : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        // The cache does not keep other clients' managedFields.
        kube.get(BuiltInTypes.CLUSTER_ROLE, key)
                .filter(role -> role.fieldManagers().equals(Set.of(AGGREGATION_CONTROLLER)))
                .ifPresent(writer::delete);
        return Requeue.ON_CHANGE;
    }

    private boolean mayBeRecreated(Resource role) {
        return (role.name().startsWith(OperatorGroupRoleRenderer.PREFIX) || aggregatedBundleRoles.contains(role.name()))
                && role.labels().isEmpty();
    }
}
