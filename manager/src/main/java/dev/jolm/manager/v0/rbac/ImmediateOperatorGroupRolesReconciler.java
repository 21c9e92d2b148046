package dev.jolm.manager.v0.rbac;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;

/** Writes an OperatorGroup's roles without the usual debounce when a CSV rolls out, because Ready waits for them. */
public record ImmediateOperatorGroupRolesReconciler(OlmCaches olm, OperatorGroupRolesReconciler roles)
        implements Reconciler {
    @Override
    public String name() {
        return "group-roles-install";
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.MEDIUM;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> !before.isIn(CsvPhase.Installing) && after.isIn(CsvPhase.Installing),
                csv -> csv.isIn(CsvPhase.Installing) && !csv.providedApis().isEmpty()
                        ? olm.groups.keysIn(csv.namespace()).stream()
                                .map(Labels::ownerKey)
                                .toList()
                        : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey owner) {
        return roles.reconcile(owner);
    }
}
