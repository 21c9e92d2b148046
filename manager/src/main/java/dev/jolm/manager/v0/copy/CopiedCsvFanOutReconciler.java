package dev.jolm.manager.v0.copy;

import dev.jolm.api.ObjectKey;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.manager.cluster.OlmCaches;
import java.util.List;

/** Handles changes that affect many copies at once, in a separate queue so that they do not delay other work. */
record CopiedCsvFanOutReconciler(
        OlmCaches olm, CopiedCsvIndex copies, CopiedCsvPropagationReconciler templates, CopiedCsvWriter keeper)
        implements Reconciler {
    private static final int MANY = 20;

    static boolean handles(List<ObjectKey> keys) {
        return keys.size() >= MANY;
    }

    @Override
    public String name() {
        return "copy-fan-out";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(4);
    }

    @Override
    public QueuePriority.Level priority() {
        return QueuePriority.Level.BULK;
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        templates.onChange((original, keys) -> {
            if (handles(keys)) {
                keys.forEach(key -> triggers.wake(key, "ClusterServiceVersion " + original));
            }
        });
        triggers.on(
                olm.olmConfigs,
                (before, after) -> before.generation() != after.generation(),
                config -> copies.global().stream()
                        .flatMap(csv -> copies.affectedKeys(csv.key()).stream())
                        .toList());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        keeper.sync(key);
        return Requeue.ON_CHANGE;
    }
}
