package dev.jolm.manager.copy;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import java.util.List;

/** Keeps single copies, and those of originals that have few. Each key is one copy. */
record CopyReconciler(
        OlmCaches olm, BuiltInCaches builtIn, Copies copies, TemplateReconciler templates, CopyKeeper keeper)
        implements Reconciler {
    @Override
    public String name() {
        return "copy";
    }

    @Override
    public void watch(Triggers triggers) {
        templates.onChange((original, keys) -> {
            if (!FanOutReconciler.takes(keys)) {
                keys.forEach(key -> triggers.wake(key, "ClusterServiceVersion " + original));
            }
        });
        triggers.on(olm.copies);
        triggers.on(olm.csvs, (before, after) -> after.isCopy(), csv -> List.of(csv.key()));
        triggers.on(
                builtIn.namespaces,
                (before, after) -> false,
                namespace -> copies.serving(namespace.name())
                        .map(csv -> new Key(namespace.name(), csv.name()))
                        .toList());
    }

    @Override
    public Next reconcile(Key key) {
        keeper.keep(key);
        return Next.ON_CHANGE;
    }
}
