package dev.jolm.manager.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.google.common.base.Suppliers;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.control.WorkQueue;
import dev.jolm.kube.election.Leadership;
import dev.jolm.kube.write.ContestedObject;
import dev.jolm.manager.cluster.OlmCaches;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.core.metrics.Summary;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import io.prometheus.metrics.model.snapshots.Unit;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** The manager's metrics. Gauges are read from the caches on each scrape, so they are never stale. */
public final class ManagerMetrics implements WorkQueue.Observer {
    public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

    private final PrometheusRegistry registry = new PrometheusRegistry();
    private final Summary resolutions = Summary.builder()
            .name("olm_resolution_duration_seconds")
            .help("Time taken to resolve a namespace's Subscriptions")
            .labelNames("outcome")
            .quantile(0.9, 0.01)
            .quantile(0.95, 0.005)
            .quantile(0.99, 0.001)
            .withoutExemplars()
            .register(registry);
    private final Counter planWarnings = Counter.builder()
            .name("installplan_warnings_total")
            .help("InstallPlan steps that got a warning from the API server")
            .withoutExemplars()
            .register(registry);
    private final Histogram reconciles = Histogram.builder()
            .name("jolm_reconcile_duration_seconds")
            .help("Time taken by one reconcile")
            .labelNames("reconciler")
            .classicOnly()
            .classicUpperBounds(0.001, 0.01, 0.1, 0.5, 1, 5, 30)
            .withoutExemplars()
            .register(registry);
    private final Counter errors = Counter.builder()
            .name("jolm_reconcile_errors_total")
            .help("Reconciles that failed and are retried")
            .labelNames("reconciler")
            .withoutExemplars()
            .register(registry);
    private final AtomicLong upgrades = new AtomicLong();
    private final PerObjectCounter snapshots;
    private final PerObjectCounter syncs;
    private final OlmCaches olm;
    private final Leadership leadership;
    private final MemoryBudget budget;
    private final Supplier<List<ContestedObject>> contested;
    private final ObjectCache<KubeObject> secrets;
    private final List<ObjectKey> ownCertificates = new CopyOnWriteArrayList<>();
    private final List<WorkQueue> queues = new CopyOnWriteArrayList<>();

    /** Set up at the first scrape, so that a manager that nobody scrapes does not load JMX. */
    private final Supplier<PrometheusRegistry> jvm = Suppliers.memoize(ManagerMetrics::jvmMetrics);

    public ManagerMetrics(
            OlmCaches olm,
            ObjectCache<KubeObject> secrets,
            Leadership leadership,
            Supplier<List<ContestedObject>> contested,
            MemoryBudget budget) {
        this.budget = budget;
        this.contested = contested;
        this.olm = olm;
        this.secrets = secrets;
        this.leadership = leadership;
        this.snapshots = new PerObjectCounter(
                "catalog_source_snapshots", "Number of times a catalog's content was fetched", olm.catalogSources);
        this.syncs = new PerObjectCounter(
                "subscription_sync", "Number of times a Subscription was reconciled", olm.subscriptions);
        olm.csvs.onChange((before, after) -> {
            if (before != null
                    && after != null
                    && !after.isCopy()
                    && after.isIn(CsvPhase.Replacing)
                    && !before.isIn(CsvPhase.Replacing)) {
                upgrades.incrementAndGet();
            }
        });
    }

    public void observe(WorkQueue queue) {
        queues.add(queue);
    }

    public void observeCertificate(ObjectKey secret) {
        ownCertificates.add(secret);
    }

    public void resolved(Duration took, boolean succeeded) {
        resolutions.labelValues(succeeded ? "succeeded" : "failed").observe(Unit.nanosToSeconds(took.toNanos()));
    }

    public void snapshotFetched(ObjectKey catalogSource) {
        snapshots.increment(catalogSource);
    }

    public void subscriptionSynced(Subscription subscription) {
        Subscription.Spec spec = subscription.spec();
        syncs.increment(
                subscription.key(),
                "installed",
                subscription.status().installedCSV(),
                "channel",
                spec.channel(),
                "package",
                spec.name(),
                "approval",
                spec.installPlanApproval());
    }

    /** Counts an InstallPlan step that got a warning from the API server. */
    public void planWarning() {
        planWarnings.inc();
    }

    @Override
    public void reconciled(String reconciler, Duration took, boolean failed) {
        reconciles.labelValues(reconciler).observe(Unit.nanosToSeconds(took.toNanos()));
        errors.labelValues(reconciler).inc(failed ? 1 : 0);
    }

    /** Every series, in Prometheus's text format. */
    public String scrape() {
        List<MetricSnapshot> all = new ArrayList<>(ClusterStateGauges.of(olm, leadership));
        registry.scrape().forEach(all::add);
        jvm.get().scrape().forEach(all::add);
        all.addAll(SubscriptionGauges.of(olm));
        all.addAll(MemoryBudgetGauges.of(budget));
        all.addAll(queueGauges());
        all.add(ClusterStateGauges.certificates(olm, secrets, ownCertificates));
        all.addAll(List.of(
                snapshots.snapshot(), syncs.snapshot(), upgradeCount(), ClusterStateGauges.contested(contested.get())));
        var text = new ByteArrayOutputStream();
        try {
            PrometheusTextFormatWriter.create().write(text, new MetricSnapshots(all));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString(UTF_8);
    }

    private static PrometheusRegistry jvmMetrics() {
        var registry = new PrometheusRegistry();
        JvmMemoryMetrics.builder().register(registry);
        JvmGarbageCollectorMetrics.builder().register(registry);
        JvmThreadsMetrics.builder().register(registry);
        ProcessMetrics.builder().register(registry);
        return registry;
    }

    private List<MetricSnapshot> queueGauges() {
        List<WorkQueue.Stats> stats = queues.stream().map(WorkQueue::stats).toList();
        return List.of(
                queueGauge(
                        "jolm_workqueue_depth", "Reconciles that wait for a worker", stats, WorkQueue.Stats::waiting),
                queueGauge("jolm_workqueue_running", "Reconciles in progress", stats, WorkQueue.Stats::running),
                queueGauge(
                        "jolm_workqueue_failing",
                        "Objects whose reconciles keep failing",
                        stats,
                        WorkQueue.Stats::failing));
    }

    private static MetricSnapshot queueGauge(
            String name, String help, List<WorkQueue.Stats> stats, Function<WorkQueue.Stats, Integer> value) {
        return Gauges.gauge(
                name,
                help,
                "reconciler",
                stats.stream().collect(toMap(WorkQueue.Stats::reconciler, value, Integer::sum)));
    }

    /** Untyped, because the client library would append {@code _total} to a counter's name. */
    private MetricSnapshot upgradeCount() {
        return UnknownSnapshot.builder()
                .name("csv_upgrade_count")
                .help("Number of times a CSV entered phase Replacing")
                .dataPoint(UnknownSnapshot.UnknownDataPointSnapshot.builder()
                        .value((double) upgrades.get())
                        .build())
                .build();
    }
}
