package dev.jolm.manager.condition;

import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.planner.group.OverridePolicy;
import java.util.List;

/** Keeps {@link OverridePolicy} in place from the first OperatorCondition on, where the cluster serves admission policies. */
public final class OverrideGuard implements Reconciler {
    private static final Key KEY = Key.cluster(OverridePolicy.NAME);
    private static final Key CRD = Key.cluster(
            OperatorCondition.TYPE.plural() + "." + OperatorCondition.TYPE.gvk().group());
    private static final List<ApiType> KINDS = List.of(OverridePolicy.POLICY, OverridePolicy.BINDING);

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Writer writer;

    public OverrideGuard(OlmCaches olm, BuiltInCaches builtIn, Caches caches, Writer writer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.caches = caches;
        this.writer = writer;
    }

    @Override
    public String name() {
        return "override-guard";
    }

    @Override
    public int workers() {
        return 1;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(olm.operatorConditions, (before, after) -> false, condition -> List.of(KEY));
        caches.onNewCache(cache -> {
            if (KINDS.contains(cache.type())) {
                triggers.on(cache, object -> object.key().equals(KEY) ? List.of(KEY) : List.of());
            }
        });
    }

    @Override
    public Next reconcile(Key key) {
        if (caches.apis().find(OverridePolicy.POLICY.gvk()).isPresent()) {
            KINDS.forEach(caches::watching);
            builtIn.crds
                    .get(CRD)
                    .filter(crd -> !crd.isDeleting())
                    .ifPresent(crd -> OverridePolicy.objects(crd).forEach(writer::apply));
        }
        return Next.ON_CHANGE;
    }
}
