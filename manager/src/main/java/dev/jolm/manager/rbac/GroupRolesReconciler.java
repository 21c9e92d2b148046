package dev.jolm.manager.rbac;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.group.GroupRoles;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * Keeps each OperatorGroup's ClusterRoles. Keys are groups as owner labels spell them, and the roles raise them too, so
 * those of a group that went while the manager was down are found without a finalizer.
 */
public final class GroupRolesReconciler implements Reconciler {
    private final Cluster cluster;
    private final Function<Key, List<KubeObject>> rolesOf;

    public GroupRolesReconciler(Cluster cluster) {
        this.cluster = cluster;
        this.rolesOf = cluster.clusterRoles.index(GroupRolesReconciler::owner);
    }

    @Override
    public String name() {
        return "group-roles";
    }

    @Override
    public Duration gathering() {
        return Duration.ofMillis(500);
    }

    @Override
    public Duration givesWayFor(Duration queued) {
        return Duration.ofSeconds(20).minus(queued);
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(cluster.groups, group -> List.of(Labels.ownerKey(group.key())));
        triggers.on(
                cluster.csvs,
                (before, after) -> before.generation() != after.generation(),
                csv -> cluster.groups.keysIn(csv.namespace()).stream()
                        .map(Labels::ownerKey)
                        .toList());
        triggers.on(cluster.clusterRoles, GroupRolesReconciler::owner);
    }

    @Override
    public Next reconcile(Key owner) {
        cluster.groups.in(owner.namespace()).stream()
                .filter(group -> Labels.ownerKey(group.key()).equals(owner))
                .findFirst()
                .ifPresentOrElse(
                        group -> GroupRoles.of(group, cluster.originals(group.namespace()))
                                .forEach(this::write),
                        () -> rolesOf.apply(owner).forEach(cluster.writer()::delete));
        return Next.ON_CHANGE;
    }

    /** Kubernetes leaves the rules that it gathered in a role that no longer aggregates. */
    private void write(ObjectNode role) {
        Resource live = cluster.writer().apply(role);
        if (!role.has("aggregationRule")
                && (live.json().has("aggregationRule")
                        || !live.json().path("rules").isEmpty())) {
            cluster.writer()
                    .patch(live, Json.object().putNull("aggregationRule").putNull("rules"));
        }
    }

    private static List<Key> owner(Resource role) {
        return Labels.owner(role, OperatorGroup.TYPE).stream().toList();
    }
}
