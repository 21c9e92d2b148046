package dev.jolm.manager.v0.plan;

import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.source.bundle.BundleStore;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Maps watch events to the InstallPlans to reconcile. A stalled plan is also reconciled when what it waits for changes.
 */
final class InstallPlanWatchEventMapper {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final BundleStore store;
    private final Function<Boolean, List<InstallPlan>> byStalled;
    // Kept only in memory. Every plan is reconciled after a restart, which refills this map.
    private final Map<ObjectKey, List<InstallPlanProblem>> lastFindings = new ConcurrentHashMap<>();

    InstallPlanWatchEventMapper(OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn, BundleStore store) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.store = store;
        this.byStalled = olm.plans.index(plan -> List.of(isStalled(plan)));
    }

    void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.plans,
                (before, after) -> before.generation() != after.generation()
                        || !before.annotations().equals(after.annotations())
                        || !before.owners().equals(after.owners())
                        || InstallPlanStepConverter.releases(before.status()).isEmpty()
                        || (isWaiting(after) && !isWaiting(before)),
                plan -> List.of(plan.key()));
        triggers.on(olm.groups, group -> olm.plans.keysIn(group.namespace()));
        triggers.on(
                olm.subscriptions,
                (before, after) -> before.generation() != after.generation()
                        || !before.annotations().equals(after.annotations()),
                subscription -> olm.plans.keysIn(subscription.namespace()));
        triggers.on(
                olm.groups,
                group -> stalled(plan -> awaits(plan, InstallPlanProblem.Awaited.operatorGroup(group.key()))));
        store.onCatalogChange(catalog -> olm.plans.all().stream()
                .filter(plan ->
                        !plan.isComplete() && plan.status().catalogSources().contains(catalog.name()))
                .forEach(plan -> triggers.wake(plan.key(), "CatalogSource " + catalog)));
        triggers.on(
                builtIn.crds,
                crd -> stalled(plan -> mentions(plan, crd.name())
                        || awaits(
                                plan,
                                InstallPlanProblem.Awaited.apiGroup(Crd.of(crd).group()))));
        for (ObjectCache<KubeObject> cache :
                List.of(rbac.roles, rbac.roleBindings, rbac.clusterRoles, rbac.clusterRoleBindings)) {
            triggers.on(
                    cache,
                    rbacObject -> stalled(plan -> (rbacObject.namespace().isEmpty()
                                    || rbacObject.namespace().equals(plan.namespace()))
                            && (mentions(plan, rbacObject.name())
                                    || (plan.status().attenuatedServiceAccountRef() != null
                                            && !SharedOwnershipMetadata.isFromBundle(rbacObject)))));
        }
    }

    void stalledBy(ObjectKey plan, List<InstallPlanProblem> findings) {
        lastFindings.put(plan, findings);
    }

    void forgetUnlessStalled(ObjectKey plan) {
        if (olm.plans.get(plan).filter(InstallPlanWatchEventMapper::isStalled).isEmpty()) {
            lastFindings.remove(plan);
        }
    }

    private List<ObjectKey> stalled(Predicate<InstallPlan> concerned) {
        return byStalled.apply(true).stream()
                .filter(concerned)
                .map(Resource::key)
                .toList();
    }

    private boolean awaits(InstallPlan plan, InstallPlanProblem.Awaited changed) {
        return lastFindings.getOrDefault(plan.key(), List.of()).stream()
                .anyMatch(finding -> finding.awaits().contains(changed));
    }

    private static boolean isStalled(InstallPlan plan) {
        return !plan.isComplete() && (!plan.status().message().isEmpty() || isWaiting(plan));
    }

    static boolean isWaiting(InstallPlan plan) {
        return new InstallPlanStepTracker(plan).isWaiting();
    }

    private static boolean mentions(InstallPlan plan, String name) {
        return plan.status().plan().stream()
                .anyMatch(step -> step.resource().name().equals(name));
    }
}
