package dev.jolm.manager.copy;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import java.time.Duration;
import java.util.List;

/** Works through the changes that concern many copies at once, in a queue of its own so that they hold up no others. */
record FanOutReconciler(OlmCaches olm, Copies copies, TemplateReconciler templates, CopyKeeper keeper)
        implements Reconciler {
    private static final int MANY = 20;

    static boolean takes(List<Key> keys) {
        return keys.size() >= MANY;
    }

    @Override
    public String name() {
        return "copy-fan-out";
    }

    @Override
    public int workers() {
        return 4;
    }

    @Override
    public Duration givesWayFor(Duration queued) {
        return Duration.ofMillis(500);
    }

    @Override
    public void watch(Triggers triggers) {
        templates.onChange((original, keys) -> {
            if (takes(keys)) {
                keys.forEach(key -> triggers.wake(key, "ClusterServiceVersion " + original));
            }
        });
        triggers.on(
                olm.olmConfigs,
                (before, after) -> before.generation() != after.generation(),
                config -> copies.global().stream()
                        .flatMap(csv -> copies.concerned(csv.key()).stream())
                        .toList());
    }

    @Override
    public Next reconcile(Key key) {
        keeper.keep(key);
        return Next.ON_CHANGE;
    }
}
