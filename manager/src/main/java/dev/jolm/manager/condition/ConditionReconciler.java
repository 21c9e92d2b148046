package dev.jolm.manager.condition;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.install.Applier;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.planner.group.ConditionObjects;
import java.util.List;
import java.util.Optional;

/** Gives each CSV its OperatorCondition, lets the operator write it, and reports what the operator said. */
public final class ConditionReconciler implements Reconciler {
    private final Cluster cluster;

    public ConditionReconciler(Cluster cluster) {
        this.cluster = cluster;
    }

    @Override
    public String name() {
        return "operatorcondition";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                cluster.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                csv -> List.of(csv.key()));
        triggers.on(cluster.operatorConditions);
        for (Cache<KubeObject> cache : List.of(cluster.roles, cluster.roleBindings)) {
            triggers.on(
                    cache,
                    object -> cluster.operatorConditions.get(object.key()).map(Resource::key).stream()
                            .toList());
        }
    }

    @Override
    public Next reconcile(Key key) {
        if (!cluster.isActive(key.namespace())) {
            // A namespace that is not in the cache yet will be in a moment.
            return cluster.csvs.get(key).filter(csv -> !csv.isDeleting()).isPresent() ? Next.BACK_OFF : Next.ON_CHANGE;
        }
        Optional<ClusterServiceVersion> csv =
                cluster.csvs.get(key).filter(found -> !found.isCopy() && !found.isDeleting());
        csv.ifPresent(found -> cluster.writer().apply(ConditionObjects.condition(found)));
        cluster.operatorConditions
                .get(key)
                .filter(condition -> !condition.isDeleting()
                        && (csv.isPresent() || condition.owners().isEmpty()))
                .ifPresent(condition -> {
                    cluster.writer().status(condition, ConditionObjects.status(condition));
                    grantAccess(condition);
                });
        return Next.ON_CHANGE;
    }

    private void grantAccess(OperatorCondition condition) {
        List<ObjectNode> access = ConditionObjects.access(condition);
        access.stream()
                .flatMap(object -> cluster.cached(new KubeObject(object).gvk(), condition.key()).stream())
                .filter(ConditionReconciler::isForeign)
                .findFirst()
                .ifPresentOrElse(
                        foreign -> cluster.events()
                                .warning(
                                        condition,
                                        "NameTaken",
                                        "the operator cannot write its conditions, since " + foreign.describe()
                                                + " is someone else's; rename that"),
                        () -> access.forEach(new Applier(cluster, cluster.writer())::apply));
    }

    private static boolean isForeign(Resource object) {
        return object.label(Labels.MANAGED).isEmpty()
                && object.owners().stream().noneMatch(owner -> owner.kind().equals(OperatorCondition.TYPE.kind()));
    }
}
