package dev.jolm.manager.v0.rbac;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.RbacCaches;
import java.util.List;

/**
 * Deletes an OperatorGroup's ClusterRole that Kubernetes has recreated. Its aggregation controller writes rules by
 * server-side apply, so a write that races with the deletion brings the role back, with its rules and without labels.
 */
public record RecreatedGroupRoleRemover(RbacCaches rbac, KubeClient kube, ObjectWriter writer) implements Reconciler {
    private static final String AGGREGATION_CONTROLLER = "clusterrole-aggregation-controller";

    @Override
    public String name() {
        return "recreated-group-roles";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(rbac.clusterRoles, role -> isUnlabelledGroupRole(role) ? List.of(role.key()) : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        // The cache does not keep other clients' managedFields.
        kube.get(BuiltInTypes.CLUSTER_ROLE, key)
                .filter(role -> fieldManagers(role).equals(List.of(AGGREGATION_CONTROLLER)))
                .ifPresent(writer::delete);
        return Requeue.ON_CHANGE;
    }

    private static boolean isUnlabelledGroupRole(Resource role) {
        return role.name().startsWith(OperatorGroupRoleRenderer.PREFIX)
                && role.labels().isEmpty();
    }

    private static List<String> fieldManagers(Resource role) {
        return Json.items(role.metadata().path("managedFields"))
                .map(entry -> entry.path("manager").asText())
                .toList();
    }
}
