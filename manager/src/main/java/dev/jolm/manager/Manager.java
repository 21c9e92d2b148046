package dev.jolm.manager;

import dev.jolm.api.DaemonThreads;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.QueuePriority;
import dev.jolm.kube.control.WorkQueue;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.kube.election.LeaderElection;
import dev.jolm.kube.election.Leadership;
import dev.jolm.manager.metrics.ManagerMetrics;
import dev.jolm.manager.packages.PackageApi;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.tenant.TrustedInstallerPolicyGate;
import dev.jolm.manager.tenant.TrustedInstallerPolicyReconciler;
import dev.jolm.manager.v0.upstream.SavedCsvAnnotationRestorer;
import dev.jolm.manager.v0.upstream.UpstreamOlmWriteBlocker;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs every reconciler against one cluster, in the background, until it is closed. */
public final class Manager implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Manager.class);
    private static final Duration RECHECK = Duration.ofMillis(500);

    /** Shorter than the readiness probe's timeout, so that the kubelet gets the cause. */
    private static final Duration READINESS_TIMEOUT = Duration.ofSeconds(4);

    private final KubeClient kube;
    private final ManagerSettings settings;
    private final @Nullable LeaderElection election;
    private final UpstreamOlmWriteBlocker upstream;
    private final TrustedInstallerPolicyGate gate;
    private final SharedCachesAndWriters cluster;
    private final WorkQueue trustPolicy;
    private final List<WorkQueue> queues;
    private final Optional<PackageApi> packageApi;
    private final BundleStore bundles;
    private final @Nullable HealthServer health;
    private final ScheduledExecutorService starter =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("start"));
    private final CompletableFuture<@Nullable Void> ready = new CompletableFuture<>();
    private volatile String waitingFor = "starting";
    private volatile boolean cachesSynced;

    private Manager(KubeClient kube, ManagerSettings settings) {
        this.kube = kube;
        this.settings = settings;
        LeaderCandidate candidate = settings.candidate();
        this.election = candidate == null
                ? null
                : new LeaderElection(kube, new ObjectKey(settings.namespace(), Labels.MANAGER_NAME), candidate);
        this.upstream = new UpstreamOlmWriteBlocker(
                kube, settings.namespace(), settings.clock(), election == null ? Leadership.SOLE : election);
        this.gate = new TrustedInstallerPolicyGate(upstream);
        this.cluster = new SharedCachesAndWriters(kube, settings.clock(), gate);
        Runtime runtime = Runtime.getRuntime();
        var budget = new MemoryBudget(settings.namespace(), runtime.maxMemory(), runtime.availableProcessors());
        var metrics = new ManagerMetrics(
                cluster.olm, cluster.builtIn.secrets, cluster.leadership, cluster.writer::contested, budget);
        ReconcilerWiring reconcilers = ReconcilerWiring.create(cluster, settings, budget, metrics);
        this.packageApi = reconcilers.packageApi();
        this.bundles = reconcilers.bundles();
        var priority = new QueuePriority();
        this.trustPolicy = new WorkQueue(
                new TrustedInstallerPolicyReconciler(
                        cluster.cacheRegistry,
                        kube,
                        cluster.writer,
                        gate,
                        settings.namespace(),
                        settings.catalogPolicy().tenants()),
                metrics,
                cluster.delays,
                priority);
        this.queues = reconcilers.all().stream()
                .map(reconciler -> new WorkQueue(reconciler, metrics, cluster.delays, priority))
                .toList();
        metrics.observe(trustPolicy);
        queues.forEach(metrics::observe);
        boolean plainMetrics =
                settings.packageApi() == null || !settings.packageApi().secureMetrics();
        InetSocketAddress address = settings.healthAddress();
        this.health = address == null
                ? null
                : new HealthServer(
                        address,
                        this::stuckReason,
                        this::notReadyReason,
                        Optional.of(metrics).filter(any -> plainMetrics));
    }

    /**
     * Starts the manager and returns immediately. The manager waits until its CRDs and its namespace exist. The caller
     * must close the client.
     */
    public static Manager start(KubeClient kube, ManagerSettings settings) {
        var manager = new Manager(kube, settings);
        manager.starter.execute(manager::startWhenPossible);
        return manager;
    }

    /** Completes when the caches have synced and the reconcilers are running or on standby. */
    public CompletableFuture<@Nullable Void> ready() {
        return ready.copy();
    }

    public Optional<InetSocketAddress> healthAddress() {
        return Optional.ofNullable(health).map(HealthServer::address);
    }

    public Optional<InetSocketAddress> packageApiAddress() {
        return packageApi.map(PackageApi::address);
    }

    public boolean isLeading() {
        return cluster.leadership.isLeading();
    }

    /** Whether the manager has reconciled every change that it has seen. */
    public boolean isIdle() {
        return ready.isDone()
                && gate.blockedReason().isEmpty()
                && !cluster.cacheRegistry.isRelisting()
                && trustPolicy.isIdle()
                && bundles.isIdle()
                && queues.stream().allMatch(WorkQueue::isIdle);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized void startWhenPossible() {
        // Every replica may restore, because the writes are idempotent and none leads yet.
        Optional<String> missing = StartupPrerequisiteChecker.missing(kube, settings)
                .or(() -> SavedCsvAnnotationRestorer.restore(kube, cluster.writer.using(kube), settings.namespace()));
        if (starter.isShutdown()) {
            return;
        }
        if (missing.isPresent()) {
            if (!missing.get().equals(waitingFor)) {
                LOG.warn("Waiting: {}", missing.get());
            }
            waitingFor = missing.get();
            starter.schedule(this::startWhenPossible, RECHECK.toMillis(), TimeUnit.MILLISECONDS);
            return;
        }
        waitingFor = "waiting for caches to sync";
        upstream.start();
        CompletableFuture<?> trust = packageApi.isEmpty()
                ? CompletableFuture.completedFuture(true)
                : packageApi.get().start();
        trustPolicy.start(upstream);
        // With leader election, the admission policy may not be written until this replica leads, so do not wait for
        // it.
        CompletableFuture<?> guarded = election == null ? gate.firstOpened() : CompletableFuture.completedFuture(true);
        CompletableFuture<?> listed = cluster.start();
        listed.thenRun(() -> cachesSynced = true);
        CompletableFuture.allOf(listed, trust, guarded).thenRun(() -> {
            queues.forEach(queue -> queue.start(cluster.active));
            if (election != null) {
                election.start(this::cachesAreCurrent);
            }
            LOG.info(
                    "Managing operators on {}, with global catalogs in namespace {}",
                    kube.server(),
                    settings.namespace());
            ready.complete(null);
        });
    }

    /** A new leader whose caches lack the previous leader's writes would create a second InstallPlan or undo a step. */
    private boolean cachesAreCurrent() {
        return Stream.of(cluster.olm.plans, cluster.olm.subscriptions, cluster.olm.csvs)
                .allMatch(cache -> cache.isCurrent(kube));
    }

    /** What only a restart can fix. */
    private Optional<String> stuckReason() {
        return Stream.concat(Stream.of(trustPolicy), queues.stream())
                .flatMap(queue -> queue.stuckReconcile().stream())
                .findFirst()
                .or(bundles::stuckPull)
                .map(task -> task + " is stuck; the log has its stack trace")
                .or(cluster.cacheRegistry::stuckWatch);
    }

    private Optional<String> notReadyReason() {
        if (cachesSynced && gate.blockedReason().isPresent()) {
            return gate.blockedReason();
        }
        if (!ready.isDone()) {
            return Optional.of(waitingFor);
        }
        try {
            kube.withTotalTimeout(READINESS_TIMEOUT).version();
            return cluster.cacheRegistry.lastingRelist().or(() -> packageApi.flatMap(PackageApi::notReadyReason));
        } catch (ApiException e) {
            return Optional.of(e.getMessage());
        }
    }

    @Override
    public void close() {
        starter.shutdownNow();
        synchronized (this) {
            ready.cancel(false);
            trustPolicy.close();
            queues.forEach(WorkQueue::close);
            bundles.close();
            if (election != null) {
                election.close();
            }
            packageApi.ifPresent(PackageApi::close);
            cluster.close();
            upstream.close();
        }
        if (health != null) {
            health.close();
        }
    }
}
