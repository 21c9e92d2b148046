package dev.jolm.manager.v0.operator;

import dev.jolm.api.ApiType;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.engine.group.ApproverAdmissionPolicy;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;

/**
 * Reconciles {@link ConditionOverrideAdmissionPolicy} once an OperatorCondition exists, and {@link
 * ApproverAdmissionPolicy} once an InstallPlan needs approval, if the cluster supports admission policies.
 */
public final class FieldGuardPolicyReconciler implements Reconciler {
    private static final ObjectKey OVERRIDES = ObjectKey.cluster(ConditionOverrideAdmissionPolicy.NAME);
    private static final ObjectKey APPROVERS = ObjectKey.cluster(ApproverAdmissionPolicy.NAME);
    private static final List<ApiType> KINDS =
            List.of(ConditionOverrideAdmissionPolicy.POLICY, ConditionOverrideAdmissionPolicy.BINDING);

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final ObjectWriter writer;

    public FieldGuardPolicyReconciler(
            OlmCaches olm, KubernetesKindCaches builtIn, CacheRegistry cacheRegistry, ObjectWriter writer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.writer = writer;
    }

    @Override
    public String name() {
        return "override-guard";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(1);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.operatorConditions, (before, after) -> false, condition -> List.of(OVERRIDES));
        triggers.on(
                olm.plans, plan -> plan.spec().approval().equals(InstallPlan.MANUAL) ? List.of(APPROVERS) : List.of());
        cacheRegistry.onNewCache(cache -> {
            if (KINDS.contains(cache.type())) {
                triggers.on(
                        cache,
                        object -> List.of(OVERRIDES, APPROVERS).contains(object.key())
                                ? List.of(object.key())
                                : List.of());
            }
        });
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        if (cacheRegistry
                .apis()
                .find(ConditionOverrideAdmissionPolicy.POLICY.gvk())
                .isPresent()) {
            KINDS.forEach(cacheRegistry::watching);
            boolean approvers = key.equals(APPROVERS);
            ApiType guarded = approvers ? InstallPlan.TYPE : OperatorCondition.TYPE;
            builtIn.crds
                    .get(ObjectKey.cluster(
                            guarded.plural() + "." + guarded.gvk().group()))
                    .filter(crd -> !crd.isDeleting())
                    .ifPresent(crd -> IndependentWriteRunner.forEach(
                            approvers
                                    ? ApproverAdmissionPolicy.objects(crd)
                                    : ConditionOverrideAdmissionPolicy.objects(crd),
                            writer::apply));
        }
        return Requeue.ON_CHANGE;
    }
}
