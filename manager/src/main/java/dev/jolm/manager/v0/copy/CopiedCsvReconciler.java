package dev.jolm.manager.v0.copy;

import dev.jolm.api.ObjectKey;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;

/** Reconciles single copies, and the copies of CSVs that have only a few. Each key is one copy. */
record CopiedCsvReconciler(
        OlmCaches olm,
        KubernetesKindCaches builtIn,
        CopiedCsvIndex copies,
        CopiedCsvPropagationReconciler templates,
        CopiedCsvWriter keeper)
        implements Reconciler {
    @Override
    public String name() {
        return "copy";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        templates.onChange((original, keys) -> {
            if (!CopiedCsvFanOutReconciler.handles(keys)) {
                keys.forEach(key -> triggers.wake(key, "ClusterServiceVersion " + original));
            }
        });
        triggers.on(olm.copies);
        triggers.on(olm.csvs, (before, after) -> after.isCopy(), csv -> List.of(csv.key()));
        triggers.on(
                builtIn.namespaces,
                (before, after) -> false,
                namespace -> copies.serving(namespace.name())
                        .map(csv -> new ObjectKey(namespace.name(), csv.name()))
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        keeper.sync(key);
        return Requeue.ON_CHANGE;
    }
}
