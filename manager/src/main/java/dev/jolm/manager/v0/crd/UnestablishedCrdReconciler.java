package dev.jolm.manager.v0.crd;

import dev.jolm.api.Backoff;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Annotates an installed CRD that never becomes Established. An API server that restarts after accepting a CRD's names
 * processes that CRD again only when it changes.
 */
public final class UnestablishedCrdReconciler implements Reconciler {
    static final String PROMPTED = Labels.JOLM_PREFIX + "prompted";

    /** Highly available API servers deliberately wait five seconds. */
    private static final Backoff RETRY = Backoff.unbounded(Duration.ofSeconds(10));

    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final Clock clock;

    public UnestablishedCrdReconciler(KubernetesKindCaches builtIn, ObjectWriter writer, Clock clock) {
        this.builtIn = builtIn;
        this.writer = writer;
        this.clock = clock;
    }

    @Override
    public String name() {
        return "crd-prompt";
    }

    @Override
    public FairExecutor.Limits limits() {
        return FairExecutor.Limits.of(1);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                builtIn.crds,
                crd -> isStuck(crd) || crd.annotation(PROMPTED).isPresent() ? List.of(crd.key()) : List.of());
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        return builtIn.crds.get(key).map(this::touch).orElse(Requeue.ON_CHANGE);
    }

    /** The delay before each attempt equals the CRD's age at the previous attempt. */
    private Requeue touch(KubeObject crd) {
        if (!isStuck(crd)) {
            writer.annotate(crd, Map.of(), List.of(PROMPTED));
            return Requeue.ON_CHANGE;
        }
        Instant now = clock.instant();
        Instant created =
                KubeTimeFormat.parse(crd.text("/metadata/creationTimestamp")).orElse(now);
        Instant last = crd.annotation(PROMPTED).flatMap(KubeTimeFormat::parse).orElse(created);
        Instant due = last.plus(RETRY.delayAfter(Duration.between(created, last)));
        if (now.isBefore(due)) {
            return Requeue.after(Duration.between(now, due));
        }
        writer.annotate(crd, Map.of(PROMPTED, KubeTimeFormat.format(now)), List.of());
        return Requeue.ON_CHANGE;
    }

    private static boolean isStuck(KubeObject crd) {
        return crd.label(Labels.MANAGED).orElse("").equals("true")
                && crd.isTrue("NamesAccepted")
                && !crd.isTrue("Established")
                && !crd.isDeleting();
    }
}
