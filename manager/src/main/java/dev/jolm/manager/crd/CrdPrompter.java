package dev.jolm.manager.crd;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.model.Backoff;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Times;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Touches an installed CRD that the API server leaves unestablished. A server that restarts after it has accepted a
 * CRD's names takes that CRD up again only when it changes.
 */
public final class CrdPrompter implements Reconciler {
    static final String PROMPTED = Labels.JOLM_PREFIX + "prompted";

    /** Servers with peers wait five seconds on purpose. */
    private static final Backoff RETRY = Backoff.unbounded(Duration.ofSeconds(10));

    private final BuiltInCaches builtIn;
    private final Writer writer;
    private final Clock clock;

    public CrdPrompter(BuiltInCaches builtIn, Writer writer, Clock clock) {
        this.builtIn = builtIn;
        this.writer = writer;
        this.clock = clock;
    }

    @Override
    public String name() {
        return "crd-prompt";
    }

    @Override
    public int workers() {
        return 1;
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                builtIn.crds,
                crd -> isStuck(crd) || crd.annotation(PROMPTED).isPresent() ? List.of(crd.key()) : List.of());
    }

    @Override
    public Next reconcile(Key key) {
        return builtIn.crds.get(key).map(this::prompt).orElse(Next.ON_CHANGE);
    }

    /** Each prompt waits as long as the CRD had before the last. */
    private Next prompt(KubeObject crd) {
        if (!isStuck(crd)) {
            writer.annotate(crd, Map.of(), List.of(PROMPTED));
            return Next.ON_CHANGE;
        }
        Instant now = clock.instant();
        Instant created = Times.parse(crd.text("/metadata/creationTimestamp")).orElse(now);
        Instant last = crd.annotation(PROMPTED).flatMap(Times::parse).orElse(created);
        Instant due = last.plus(RETRY.delayAfter(Duration.between(created, last)));
        if (now.isBefore(due)) {
            return Next.after(Duration.between(now, due));
        }
        writer.annotate(crd, Map.of(PROMPTED, Times.format(now)), List.of());
        return Next.ON_CHANGE;
    }

    private static boolean isStuck(KubeObject crd) {
        return crd.label(Labels.MANAGED).orElse("").equals("true")
                && crd.isTrue("NamesAccepted")
                && !crd.isTrue("Established")
                && !crd.isDeleting();
    }
}
