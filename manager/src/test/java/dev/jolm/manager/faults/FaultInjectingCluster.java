package dev.jolm.manager.faults;

import static dev.jolm.manager.faults.OperatorLifecycleScenario.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Closer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.faults.ReplicaMain.ReplicaState;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.testkit.ApiServerTestProxy.Call;
import dev.jolm.testkit.ApiServerTestProxy.Reply;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A sandbox with two replicas of the manager, whose routes to the API server and the registry inject each scenario's
 * faults. Nothing but the registry is shared with other tests or batches.
 */
final class FaultInjectingCluster implements AutoCloseable {
    /** How often each fault has happened in this JVM. Watches count one by one. */
    static final Map<InjectedFault, Integer> TALLY = new ConcurrentSkipListMap<>();

    private static final Duration SETTLED = Duration.ofMillis(400);
    /** Longer than the manager's debounces and first retries. */
    private static final Duration QUIET = Duration.ofSeconds(3);

    private final Closer closer = Closer.create();
    private final LocalRegistry registry;
    private final FaultInjectingRegistryProxy registryProxy;
    private final Sandbox sandbox;
    private final EtcdRewinder rewinder;
    private final PrintStream log;
    private final List<ReplicaProcess> replicas = new ArrayList<>();
    private final List<OperatorLifecycleScenario> scenarios = new CopyOnWriteArrayList<>();
    private final ExecutorService outageThread = Executors.newSingleThreadExecutor();
    private final List<Future<?>> outages = new CopyOnWriteArrayList<>();
    private final List<String> writes = Collections.synchronizedList(new ArrayList<>());

    /** @param logs receives each replica's log, and a log of all writes and faults */
    FaultInjectingCluster(LocalRegistry registry, Path directory, Path logs) throws Exception {
        this.registry = registry;
        try {
            log = closer.register(new PrintStream(Files.newOutputStream(logs.resolve("writes.log")), true));
            registryProxy = FaultInjectingRegistryProxy.before(registry);
            closer.register(registryProxy::close);
            registryProxy.behave(this::serveImage);
            sandbox = Sandbox.start(SandboxOptions.defaults());
            closer.register(sandbox::close);
            closer.register(outageThread::shutdownNow);
            rewinder = new EtcdRewinder(sandbox);
            kube().create(
                            BuiltInTypes.NAMESPACE,
                            BuiltInTypes.NAMESPACE.newObject("", ManagerExtension.GLOBAL_NAMESPACE));
            // Otherwise each global operator would be copied into every other seed's namespaces.
            kube().create(
                            OlmConfig.TYPE,
                            OlmConfig.TYPE
                                    .newObject("", "cluster")
                                    .set("spec", Yaml.object("features: {disableCopiedCSVs: true}")));
            for (String name : List.of("a", "b")) {
                var replica = new ReplicaProcess(
                        directory.resolve(name),
                        logs,
                        sandbox.managerKubeconfig(),
                        this::answer,
                        () -> count(InjectedFault.WATCHES_EXPIRE));
                closer.register(replica::close);
                replicas.add(replica);
            }
        } catch (Exception e) {
            closer.close();
            throw e;
        }
    }

    KubeClient kube() {
        return sandbox.kube();
    }

    EtcdRewinder rewinder() {
        return rewinder;
    }

    Tenant newTenant() {
        return ManagerExtension.tenantIn(sandbox);
    }

    void add(OperatorLifecycleScenario scenario) {
        scenarios.add(scenario);
    }

    void closeAfterwards(Closeable resource) {
        closer.register(resource);
    }

    /** Pushes the releases of each package and their catalog, and returns the catalog's image. */
    String pushCatalog(String name, TestBundle[]... packages) {
        return push(
                name,
                TestImage.catalog(Stream.of(packages)
                        .map(releases -> ImageCatalogs.catalog(
                                release -> push(
                                        release.packageName() + ":" + release.version(),
                                        TestImage.bundle(release.manifests().objects())),
                                releases))
                        .collect(Collectors.joining("\n"))));
    }

    void log(String line) {
        log.println(LocalTime.now(ZoneId.systemDefault()) + " " + line);
    }

    /** Returns once every restart and restore of the control plane that has been triggered is over. */
    void awaitOutages() throws Exception {
        for (Future<?> outage : outages) {
            outage.get();
        }
    }

    /** Returns once the leader has nothing left to do. */
    void settle() {
        awaitIdle(SETTLED);
    }

    /** Fails if the leader never stops writing. */
    void awaitQuiet() {
        awaitIdle(QUIET);
    }

    /**
     * A new leader reconciles every object, so it repeats any write that a resync or retry would repeat. Retries that
     * are still due can make one failover write, but not each of several. It reports lasting problems in new Events,
     * and dates its first read of each catalog with one status write.
     */
    void assertNoIdleWrites() {
        List<String> written = List.of();
        for (int attempt = 0; attempt < 3; attempt++) {
            awaitQuiet();
            int before = writes.size();
            log("failover of an idle leader");
            replicas.stream()
                    .filter(replica -> replica.state().compareTo(ReplicaState.STANDBY) > 0)
                    .forEach(ReplicaProcess::killAndRestart);
            awaitQuiet();
            Set<String> catalogs = new HashSet<>();
            written = writesSince(before).stream()
                    .filter(write -> !write.contains("/events"))
                    .filter(write -> !(write.matches(".*/catalogsources/[^/]+/status 200") && catalogs.add(write)))
                    .toList();
            if (written.isEmpty()) {
                return;
            }
        }
        assertThat(written).as("writes to an idle cluster").isEmpty();
    }

    private void awaitIdle(Duration period) {
        var seen = new AtomicInteger(writes.size());
        await("an idle leader")
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(50))
                .during(period)
                .untilAsserted(() -> {
                    List<String> recent = writesSince(seen.get());
                    seen.addAndGet(recent.size());
                    assertThat(recent).as("writes").isEmpty();
                    assertThat(replicas).extracting(ReplicaProcess::state).contains(ReplicaState.IDLE);
                });
    }

    private List<String> writesSince(int count) {
        return List.copyOf(writes).stream().skip(count).toList();
    }

    private String push(String name, TestImage image) {
        return registryProxy.nameOf(registry.push(name, image));
    }

    private void serveImage(FaultInjectingRegistryProxy.Call call) throws IOException {
        if (call.path().contains("/blobs/")
                && scenarioOf(call.path())
                        .filter(scenario -> scenario.schedule().cutsLayer())
                        .isPresent()) {
            count(InjectedFault.LAYER_CUT);
            call.truncate();
        } else {
            call.forward();
        }
    }

    private Reply answer(Call call, ReplicaProcess replica) throws IOException, InterruptedException {
        return isReconcilerWrite(call) ? rewinder.send(() -> inject(call, replica)) : inject(call, replica);
    }

    private Reply inject(Call call, ReplicaProcess replica) throws IOException, InterruptedException {
        Optional<InjectedFault> due = scenarioOf(call.target() + " " + call.body())
                .flatMap(scenario -> scenario.schedule().next(call));
        if (due.isEmpty()) {
            return forward(call, replica);
        }
        InjectedFault fault = due.get();
        log(fault + " at " + describe(call, replica));
        if (fault != InjectedFault.WATCHES_EXPIRE) {
            count(fault);
        }
        return switch (fault) {
            case KILL_BEFORE_WRITE -> throw kill(replica);
            case KILL_AFTER_WRITE -> {
                try {
                    forward(call, replica);
                } finally {
                    replica.killAndRestart();
                }
                throw new EOFException();
            }
            case CONFLICT -> Reply.failure(409, "Conflict");
            case THROTTLING -> Reply.failure(429, "TooManyRequests");
            case SERVER_ERROR -> Reply.failure(500, "InternalError");
            case HANG_UP -> throw new EOFException();
            case TIME_OUT -> {
                forward(call, replica);
                yield Reply.failure(504, "Timeout");
            }
            default -> {
                disturbSurroundings(fault, replica);
                yield forward(call, replica);
            }
        };
    }

    private static IOException kill(ReplicaProcess replica) {
        replica.killAndRestart();
        return new EOFException();
    }

    private Reply forward(Call call, ReplicaProcess replica) throws IOException, InterruptedException {
        String sent = describe(call, replica);
        Reply reply = replica.proxy().forward(call);
        if (isReconcilerWrite(call)) {
            writes.add(sent + " " + reply.code());
            log(sent + " " + reply.code());
            if (reply.code() < 300) {
                scenarioOf(call.target()).ifPresent(scenario -> scenario.wrote(reply.body()));
            }
        }
        return reply;
    }

    private static boolean isReconcilerWrite(Call call) {
        return call.isWrite() && !call.target().contains("/leases");
    }

    private void disturbSurroundings(InjectedFault fault, ReplicaProcess replica) throws IOException {
        switch (fault) {
            case WATCHES_EXPIRE -> replica.proxy().expireWatches();
            case CACHE_WIPED -> replica.wipeCache();
            case CACHE_CORRUPTED -> replica.corruptCache();
            case API_SERVER_RESTART -> startOutage(fault, sandbox::restartApiServer);
            case ETCD_SNAPSHOT -> startOutage(fault, () -> rewinder.snapshot(scenarios));
            case ETCD_RESTORE -> startOutage(fault, rewinder::restore);
            default -> throw new IllegalArgumentException(fault.name());
        }
    }

    private void startOutage(InjectedFault fault, Runnable outage) {
        outages.add(outageThread.submit(() -> {
            outage.run();
            log(fault + " is over");
        }));
    }

    private Optional<OperatorLifecycleScenario> scenarioOf(String text) {
        return scenarios.stream().filter(scenario -> scenario.isNamedIn(text)).findFirst();
    }

    private static String describe(Call call, ReplicaProcess replica) {
        return replica.identity() + " " + call.method() + " " + call.target().replaceFirst("\\?.*", "");
    }

    private static void count(InjectedFault fault) {
        TALLY.merge(fault, 1, Integer::sum);
    }

    @Override
    public void close() throws IOException {
        closer.close();
    }
}
