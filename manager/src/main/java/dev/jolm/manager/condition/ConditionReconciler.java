package dev.jolm.manager.condition;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.cache.Cache;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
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
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Writer writer;
    private final Events events;

    public ConditionReconciler(
            OlmCaches olm, RbacCaches rbac, BuiltInCaches builtIn, Caches caches, Writer writer, Events events) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.caches = caches;
        this.writer = writer;
        this.events = events;
    }

    @Override
    public String name() {
        return "operatorcondition";
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                csv -> List.of(csv.key()));
        triggers.on(olm.operatorConditions);
        for (Cache<KubeObject> cache : List.of(rbac.roles, rbac.roleBindings)) {
            triggers.on(
                    cache,
                    object -> olm.operatorConditions.get(object.key()).map(Resource::key).stream()
                            .toList());
        }
    }

    @Override
    public Next reconcile(Key key) {
        if (!builtIn.isActive(key.namespace())) {
            // A namespace that is not in the cache yet will be in a moment.
            return olm.csvs.get(key).filter(csv -> !csv.isDeleting()).isPresent() ? Next.BACK_OFF : Next.ON_CHANGE;
        }
        Optional<ClusterServiceVersion> csv = olm.csvs.get(key).filter(found -> !found.isCopy() && !found.isDeleting());
        csv.ifPresent(found -> writer.apply(ConditionObjects.condition(found)));
        olm.operatorConditions
                .get(key)
                .filter(condition -> !condition.isDeleting()
                        && (csv.isPresent() || condition.owners().isEmpty()))
                .ifPresent(condition -> {
                    writer.status(condition, ConditionObjects.status(condition));
                    grantAccess(condition);
                });
        return Next.ON_CHANGE;
    }

    private void grantAccess(OperatorCondition condition) {
        List<ObjectNode> access = ConditionObjects.access(condition);
        access.stream()
                .flatMap(object -> caches.find(new KubeObject(object).gvk(), condition.key()).stream())
                .filter(ConditionReconciler::isForeign)
                .findFirst()
                .ifPresentOrElse(
                        foreign -> events.warning(
                                condition,
                                "NameTaken",
                                "the operator cannot write its conditions, since " + foreign.describe()
                                        + " is someone else's; rename that"),
                        () -> access.forEach(new Applier(writer)::apply));
    }

    private static boolean isForeign(Resource object) {
        return object.label(Labels.MANAGED).isEmpty()
                && object.owners().stream().noneMatch(owner -> owner.kind().equals(OperatorCondition.TYPE.kind()));
    }
}
