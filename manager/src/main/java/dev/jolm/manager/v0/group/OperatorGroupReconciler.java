package dev.jolm.manager.v0.group;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.OperatorGroupStatusCalculator;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Writes each OperatorGroup's status, and keeps its provided APIs in sync with the CSVs in its namespace. */
public final class OperatorGroupReconciler implements Reconciler {
    private final OlmCaches olm;
    private final RbacCaches rbac;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final Clock clock;
    private final ProvidedApiTracker apiTracker;
    private final Function<Boolean, List<OperatorGroup>> groupsBySelectorUse;

    public OperatorGroupReconciler(
            OlmCaches olm,
            RbacCaches rbac,
            KubernetesKindCaches builtIn,
            ObjectWriter writer,
            Clock clock,
            OperatorGroupMembershipResolver members) {
        this.olm = olm;
        this.rbac = rbac;
        this.builtIn = builtIn;
        this.writer = writer;
        this.clock = clock;
        this.apiTracker = members.claims();
        this.groupsBySelectorUse = olm.groups.index(group -> List.of(TargetNamespaceCalculator.bySelector(group)));
    }

    @Override
    public String name() {
        return "operatorgroup";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(olm.groups, this::groupsBeside);
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation() || before.isCopy() != after.isCopy(),
                this::groupsBeside);
        triggers.on(
                rbac.serviceAccounts,
                account -> olm.groups.in(account.namespace()).stream()
                        .filter(group -> group.spec().serviceAccountName().equals(account.name()))
                        .map(Resource::key)
                        .toList());
        triggers.on(
                builtIn.namespaces,
                (before, after) -> !before.labels().equals(after.labels()),
                namespace -> groupsBySelectorUse.apply(true).stream()
                        .filter(group -> TargetNamespaceCalculator.selects(group, namespace))
                        .map(Resource::key)
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        olm.groups.get(key).ifPresent(group -> {
            Optional<KubeObject> account =
                    rbac.serviceAccounts.get(key.namespace(), group.spec().serviceAccountName());
            IndependentWriteRunner.run(
                    () -> writer.status(
                            group,
                            OperatorGroupStatusCalculator.of(
                                    group,
                                    olm.groups.in(key.namespace()),
                                    account,
                                    builtIn.namespaces::all,
                                    clock.instant())),
                    () -> account.ifPresent(found -> writer.label(found, Map.of(Labels.MANAGED, "true"), List.of())),
                    () -> apiTracker.sync(key));
        });
        return Requeue.ON_CHANGE;
    }

    private List<ObjectKey> groupsBeside(Resource object) {
        return olm.groups.keysIn(object.namespace());
    }
}
