package dev.jolm.manager.source.catalog;

import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import dev.jolm.kube.cache.DiscoveryCache;
import dev.jolm.kube.control.FairExecutor;
import dev.jolm.kube.control.ReconcileDelayTracker;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Applies each CatalogSource's image template, and writes its status from what the {@link CatalogLoadReconciler} found. */
public final class CatalogSourceStatusReconciler implements Reconciler {
    private static final Duration CLUSTER_VERSION_CHECK = Duration.ofMinutes(15);

    private final OlmCaches olm;
    private final DiscoveryCache apis;
    private final ObjectWriter writer;
    private final EventRecorder eventRecorder;
    private final Clock clock;
    private final CatalogLoadReconciler loader;
    private final ReconcileDelayTracker delays;

    public CatalogSourceStatusReconciler(
            OlmCaches olm,
            DiscoveryCache apis,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            CatalogLoadReconciler loader,
            ReconcileDelayTracker delays) {
        this.olm = olm;
        this.apis = apis;
        this.writer = writer;
        this.eventRecorder = eventRecorder;
        this.clock = clock;
        this.loader = loader;
        this.delays = delays;
    }

    @Override
    public String name() {
        return "catalog";
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.catalogSources,
                (before, after) -> before.generation() != after.generation()
                        || !before.annotations().equals(after.annotations())
                        || after.status().connectionState() == null,
                source -> List.of(source.key()));
        loader.onResult(key -> triggers.wake(key, "a load"));
        delays.onChange(key -> olm.catalogSources.get(key).ifPresent(source -> triggers.wake(key, "a delay")));
    }

    @Override
    public Requeue reconcile(ObjectKey key) {
        return olm.catalogSources.get(key).map(this::sync).orElse(Requeue.ON_CHANGE);
    }

    private Requeue sync(CatalogSource source) {
        Optional<CatalogImageTemplateAnnotation> template = CatalogImageTemplateAnnotation.of(source, apis);
        if (template.isPresent() && template.get().differsFrom(source)) {
            writer.patch(
                    source,
                    Json.object()
                            .set(
                                    "spec",
                                    Json.object().put("image", template.get().image())));
            return Requeue.ON_CHANGE;
        }
        CatalogSource.Status next = status(
                source, template.map(CatalogImageTemplateAnnotation::conditions).orElse(List.of()));
        if (!next.equals(source.status())) {
            writer.status(source, next);
        }
        if (!next.reason().isEmpty() && !next.message().equals(source.status().message())) {
            eventRecorder.warning(source, next.reason(), next.message());
        }
        return template.isPresent() ? Requeue.after(CLUSTER_VERSION_CHECK) : Requeue.ON_CHANGE;
    }

    /** Until a load has ended, as after a restart, the earlier status stands. */
    private CatalogSource.Status status(CatalogSource source, List<Condition> ofTemplate) {
        List<Condition> delay = delay(source.key()).stream().toList();
        return loader.result(source.key())
                .or(() -> Optional.of(new CatalogSourceStatusBuilder().connecting())
                        .filter(any -> source.status().connectionState() == null))
                .map(result -> result.build(
                        source,
                        Stream.concat(ofTemplate.stream(), delay.stream()).toList(),
                        clock.instant()))
                .orElseGet(() -> CatalogSourceStatusBuilder.withDelay(source.status(), delay, clock.instant()));
    }

    /** A large catalog is expected to be slow. */
    private Optional<Condition> delay(ObjectKey key) {
        if (loader.isWaitingForMemory(key)) {
            return Optional.of(Condition.of(
                    CatalogSourceConditionType.ReconcileDelayed,
                    true,
                    "WaitingForMemory",
                    "loading is delayed because other catalogs or bundles are being parsed; it continues in its turn"));
        }
        return delays.of(key, List.of(CatalogLoadReconciler.NAME))
                .filter(delay -> !delay.hasReason(FairExecutor.Delay.Slow))
                .map(delay -> Condition.of(
                        CatalogSourceConditionType.ReconcileDelayed,
                        true,
                        delay.reason(),
                        "loading is delayed because " + delay.message()));
    }
}
