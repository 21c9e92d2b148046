package dev.jolm.manager.v0.rbac;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Reconciles each OperatorGroup's ClusterRoles. Keys identify OperatorGroups as owner labels do. The roles enqueue them
 * too, so the roles of an OperatorGroup that was deleted while the manager was down are found without a finalizer.
 */
public final class OperatorGroupRolesReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final ObjectWriter writer;
    private final Function<ObjectKey, List<KubeObject>> rolesOf;

    public OperatorGroupRolesReconciler(OlmCaches olm, RbacCaches rbac, ObjectWriter writer) {
        this.olm = olm;
        this.rbac = rbac;
        this.writer = writer;
        this.rolesOf = rbac.clusterRoles.index(OperatorGroupRolesReconciler::owner);
    }

    @Override
    public String name() {
        return "group-roles";
    }

    @Override
    public Duration debounce() {
        return Duration.ofMillis(500);
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.MEDIUM;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.groups, group -> List.of(Labels.ownerKey(group.key())));
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation(),
                csv -> olm.groups.keysIn(csv.namespace()).stream()
                        .map(Labels::ownerKey)
                        .toList());
        triggers.on(rbac.clusterRoles, OperatorGroupRolesReconciler::owner);
    }

    @Override
    public Requeue reconcile(ObjectKey owner) {
        olm.groups.in(owner.namespace()).stream()
                .filter(group -> Labels.ownerKey(group.key()).equals(owner))
                .findFirst()
                .ifPresentOrElse(
                        group -> IndependentWriteRunner.forEach(
                                OperatorGroupRoleRenderer.of(group, olm.originals(group.namespace())), this::write),
                        () -> IndependentWriteRunner.forEach(rolesOf.apply(owner), writer::delete));
        return Requeue.ON_CHANGE;
    }

    /** Kubernetes leaves the aggregated rules in a role whose aggregation rule is removed. */
    private void write(ObjectNode role) {
        Resource live = writer.apply(role);
        if (!role.has("aggregationRule")
                && (live.json().has("aggregationRule")
                        || !live.json().path("rules").isEmpty())) {
            writer.patch(live, Json.object().putNull("aggregationRule").putNull("rules"));
        }
    }

    private static List<ObjectKey> owner(Resource role) {
        return Labels.owner(role, OperatorGroup.TYPE).stream().toList();
    }
}
