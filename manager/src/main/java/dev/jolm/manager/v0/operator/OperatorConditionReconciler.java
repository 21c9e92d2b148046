package dev.jolm.manager.v0.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.engine.group.OperatorConditionRenderer;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.v0.install.ObjectApplier;
import java.util.List;
import java.util.Optional;

/** Creates each CSV's OperatorCondition, lets the operator write it, and reports the operator's conditions. */
public final class OperatorConditionReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;

    public OperatorConditionReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            ObjectWriter writer,
            EventRecorder eventRecorder) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
    }

    @Override
    public String name() {
        return "operatorcondition";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                csv -> List.of(csv.key()));
        triggers.on(olm.operatorConditions);
        for (ObjectCache<KubeObject> cache : List.of(rbac.roles, rbac.roleBindings)) {
            triggers.on(
                    cache,
                    object -> olm.operatorConditions.get(object.key()).map(Resource::key).stream()
                            .toList());
        }
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        if (!builtIn.isActive(key.namespace())) {
            // The namespace may not be in the cache yet, but will be shortly.
            return olm.csvs.get(key).filter(csv -> !csv.isDeleting()).isPresent()
                    ? Requeue.BACK_OFF
                    : Requeue.ON_CHANGE;
        }
        Optional<ClusterServiceVersion> csv = olm.csvs.get(key).filter(found -> !found.isCopy() && !found.isDeleting());
        IndependentWriteRunner.run(
                () -> csv.ifPresent(found -> writer.apply(OperatorConditionRenderer.condition(found))),
                () -> olm.operatorConditions
                        .get(key)
                        .filter(condition -> !condition.isDeleting()
                                && (csv.isPresent() || condition.owners().isEmpty()))
                        .ifPresent(condition -> IndependentWriteRunner.run(
                                () -> writer.status(condition, OperatorConditionRenderer.status(condition)),
                                () -> grantAccess(condition))));
        return Requeue.ON_CHANGE;
    }

    private void grantAccess(OperatorCondition condition) {
        List<ObjectNode> access = OperatorConditionRenderer.rbac(condition);
        access.stream()
                .flatMap(object -> cacheRegistry.find(new KubeObject(object).gvk(), condition.key()).stream())
                .filter(OperatorConditionReconciler::isForeign)
                .findFirst()
                .ifPresentOrElse(
                        foreign -> eventRecorder.warning(
                                condition,
                                "NameTaken",
                                "the operator cannot write its conditions because " + foreign.describe()
                                        + " belongs to something else; rename that object"),
                        () -> IndependentWriteRunner.forEach(access, new ObjectApplier(writer)::apply));
    }

    private static boolean isForeign(Resource object) {
        return object.label(Labels.MANAGED).isEmpty()
                && object.owners().stream().noneMatch(owner -> owner.kind().equals(OperatorCondition.TYPE.kind()));
    }
}
