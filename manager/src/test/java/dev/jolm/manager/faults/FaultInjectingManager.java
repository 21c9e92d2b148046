package dev.jolm.manager.faults;

import static org.awaitility.Awaitility.await;

import dev.jolm.kube.KubeClient;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.testkit.ApiProxy;
import dev.jolm.testkit.ApiProxy.Call;
import dev.jolm.testkit.ApiProxy.Reply;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

/** A manager, its cache and its ways to the API server and the registry, to which the mishaps of stories happen. */
final class FaultInjectingManager implements AutoCloseable {
    /** How often each mishap has happened in this JVM. Watches count one by one. */
    static final Map<InjectedFault, Integer> TALLY = new ConcurrentSkipListMap<>();

    private final LocalRegistry registry;
    private final FaultInjectingRegistryProxy front;
    private final Path folder;
    private final List<OperatorLifecycleScenario> stories = new CopyOnWriteArrayList<>();
    private final ExecutorService restarter = Executors.newSingleThreadExecutor();
    private final List<Future<?>> restarts = new CopyOnWriteArrayList<>();
    private volatile ApiProxy proxy;
    private volatile KubeClient client;
    private volatile Manager manager;

    FaultInjectingManager(LocalRegistry registry, Path folder) throws Exception {
        ManagerExtension.stop();
        this.registry = registry;
        this.folder = folder;
        this.front = FaultInjectingRegistryProxy.before(registry);
        front.behave(this::serveImage);
        startManager();
    }

    void add(OperatorLifecycleScenario lifecycleScenario) {
        stories.add(lifecycleScenario);
    }

    String push(String name, TestImage image) {
        return front.nameOf(registry.push(name, image));
    }

    /** Returns once nothing is restarting and the manager has nothing left to do. */
    void settle() throws Exception {
        for (Future<?> restart : restarts) {
            restart.get();
        }
        await().atMost(OperatorLifecycleScenario.PATIENCE)
                .during(Duration.ofMillis(400))
                .until(() -> manager.isIdle());
    }

    private void serveImage(FaultInjectingRegistryProxy.Call call) throws IOException {
        if (call.path().contains("/blobs/")
                && storyOf(call.path())
                        .filter(lifecycleScenario ->
                                lifecycleScenario.schedule().cutsLayer())
                        .isPresent()) {
            count(InjectedFault.LAYER_CUT);
            call.truncate();
        } else {
            call.forward();
        }
    }

    private Reply meddle(Call call, ApiProxy way) throws IOException, InterruptedException {
        Optional<OperatorLifecycleScenario> lifecycleScenario = storyOf(call.target() + call.body());
        Optional<InjectedFault> injectedFault =
                lifecycleScenario.flatMap(found -> found.schedule().next(call));
        if (injectedFault.isEmpty()) {
            return forward(call, way);
        }
        if (injectedFault.get() != InjectedFault.WATCHES_EXPIRE) {
            count(injectedFault.get());
        }
        return switch (injectedFault.get()) {
            case KILL_BEFORE_WRITE -> throw kill(way);
            case KILL_AFTER_WRITE -> {
                forward(call, way);
                throw kill(way);
            }
            case CONFLICT -> Reply.failure(409, "Conflict");
            case THROTTLING -> Reply.failure(429, "TooManyRequests");
            case SERVER_ERROR -> Reply.failure(500, "InternalError");
            case HANG_UP -> throw new EOFException();
            case TIME_OUT -> {
                forward(call, way);
                yield Reply.failure(504, "Timeout");
            }
            default -> {
                disturbSurroundings(injectedFault.get(), way);
                yield forward(call, way);
            }
        };
    }

    private Reply forward(Call call, ApiProxy way) throws IOException, InterruptedException {
        Reply reply = way.forward(call);
        if (call.isWrite() && reply.code() < 300) {
            storyOf(call.target()).ifPresent(lifecycleScenario -> lifecycleScenario.wrote(reply.body()));
        }
        return reply;
    }

    private void disturbSurroundings(InjectedFault injectedFault, ApiProxy way) throws IOException {
        switch (injectedFault) {
            case WATCHES_EXPIRE -> way.expireWatches();
            case CACHE_WIPED -> contentOf(cache().toFile()).forEach(File::delete);
            case CACHE_CORRUPTED ->
                contentOf(cache().resolve("images").toFile()).forEach(FaultInjectingManager::flipABit);
            case API_SERVER_RESTART ->
                restart(() -> {
                    ManagerExtension.sandbox().restartApiServer();
                    return true;
                });
            default -> throw new IllegalArgumentException(injectedFault.name());
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private IOException kill(ApiProxy way) throws IOException {
        way.close();
        restart(() -> {
            if (proxy == way) {
                stopManager();
                startManager();
            }
            return true;
        });
        return new EOFException();
    }

    private void restart(Callable<Boolean> work) {
        restarts.add(restarter.submit(work));
    }

    private void startManager() throws Exception {
        proxy = new ApiProxy(
                ManagerExtension.sandbox().managerKubeconfig(),
                this::meddle,
                () -> count(InjectedFault.WATCHES_EXPIRE));
        client = KubeClient.connect(proxy.writeKubeconfig(folder));
        manager = Manager.start(client, ManagerSettings.defaults(RegistrySettings.of(cache())));
    }

    private void stopManager() throws IOException {
        manager.close();
        client.close();
        proxy.close();
    }

    private Optional<OperatorLifecycleScenario> storyOf(String text) {
        return stories.stream()
                .filter(lifecycleScenario -> lifecycleScenario.isNamedIn(text))
                .findFirst();
    }

    private Path cache() {
        return folder.resolve("cache");
    }

    /** Children first. The manager may be adding and removing files meanwhile. */
    private static Stream<File> contentOf(File file) {
        File[] children = file.listFiles();
        return Stream.concat(
                children == null ? Stream.empty() : Stream.of(children).flatMap(FaultInjectingManager::contentOf),
                Stream.of(file));
    }

    private static void flipABit(File file) {
        if (file.isFile() && file.length() > 0) {
            try (var content = new RandomAccessFile(file, "rw")) {
                content.seek(content.length() / 2);
                int original = content.read();
                content.seek(content.length() / 2);
                content.write(original ^ 1);
            } catch (IOException goneMeanwhile) {
                // The others are enough.
            }
        }
    }

    private static void count(InjectedFault injectedFault) {
        TALLY.merge(injectedFault, 1, Integer::sum);
    }

    @Override
    public void close() throws IOException {
        stories.clear();
        restarter.shutdown();
        await().atMost(OperatorLifecycleScenario.PATIENCE).until(restarter::isTerminated);
        stopManager();
        front.close();
    }
}
