package dev.jolm.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.v0.Subscription;
import dev.jolm.bench.BenchmarkCatalogGenerator.Release;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.testkit.LocalRegistry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Times one tenant's install with and without each {@link NoisyNeighbourWorkload}, and prints a line of JSON for each. */
final class IsolationBenchmark {
    /** The chart's default memory limit, from which the launcher derives the heap size, and the image's limit on buffers. */
    private static final String MEMORY_LIMIT = "-XX:MaxRAM=1g -XX:MaxDirectMemorySize=96m";

    private static final int WARM_UPS = 10;
    private static final int INSTALLS = 9;

    private final KubeClient kube;
    private final LocalRegistry registry;
    private final ManagerProcess manager;
    private final Set<String> readyNamespaces = ConcurrentHashMap.newKeySet();
    private int operator;

    private IsolationBenchmark(KubeClient kube, LocalRegistry registry, ManagerProcess manager) {
        this.kube = kube;
        this.registry = registry;
        this.manager = manager;
    }

    static void run(Path launcher, Sandbox sandbox, LocalRegistry registry) throws IOException {
        try (var manager = new ManagerProcess(launcher, sandbox, MEMORY_LIMIT)) {
            new IsolationBenchmark(sandbox.kube(), registry, manager).run();
        }
    }

    private void run() throws IOException {
        try (ListWatcher watch = kube.watch(Subscription.TYPE, ListOptions.ALL, subscription -> {
            if (subscription.isTrue("Ready")) {
                readyNamespaces.add(subscription.namespace());
            }
        })) {
            watch.listed().join();
            IntStream.range(0, WARM_UPS).forEach(unused -> install(publish(1)));
            measure("slow-registry", new SlowRegistryNeighbour(kube, registry));
            measure("hanging-webhook", new HangingWebhookNeighbour(kube, publish(10)));
            measure("large-catalogs", new LargeCatalogNeighbour(kube, registry));
        }
    }

    /** The undisturbed installs come just before, since each install leaves a CRD that slows the later ones. */
    private void measure(String name, NoisyNeighbourWorkload neighbour) throws IOException {
        try (neighbour) {
            manager.awaitIdle();
            List<Double> undisturbed = IntStream.range(0, INSTALLS)
                    .mapToObj(unused -> install(publish(1)))
                    .toList();
            List<Double> disturbed = new ArrayList<>();
            int discarded = 0;
            while (disturbed.size() < INSTALLS) {
                PublishedBenchmarkOperators next = publish(1);
                neighbour.disturb();
                BenchmarkTiming.await("the " + name + " to disturb the manager", neighbour::isDisturbing);
                double seconds = install(next);
                if (neighbour.isDisturbing()) {
                    disturbed.add(seconds);
                } else if (++discarded > 3 * INSTALLS) {
                    throw new IllegalStateException("the " + name + " keeps ending before the install does");
                }
            }
            ObjectNode line = Json.object()
                    .put("workload", "isolation-" + name)
                    .put("undisturbed_median_s", median(undisturbed))
                    .put("undisturbed_max_s", Collections.max(undisturbed))
                    .put("median_s", median(disturbed))
                    .put("max_s", Collections.max(disturbed))
                    .put("ratio", Math.round(100 * median(disturbed) / median(undisturbed)) / 100.0)
                    .put("discarded", discarded);
            System.out.println(line.<ObjectNode>setAll(manager.memory()));
        }
    }

    private PublishedBenchmarkOperators publish(int count) {
        List<Release> releases = new ArrayList<>();
        while (releases.size() < count) {
            Release release = Release.newest(++operator);
            if (!release.hasDependency()) {
                releases.add(release);
            }
        }
        return PublishedBenchmarkOperators.push(registry, releases);
    }

    /** From creating the tenant's CatalogSource, OperatorGroup and Subscription until the Subscription is Ready. */
    private double install(PublishedBenchmarkOperators operators) {
        String name = operators.releases().get(0).packageName();
        BenchmarkNamespace namespace = BenchmarkNamespace.create(kube, name);
        return BenchmarkTiming.seconds(() -> {
            operators.installIn(namespace);
            BenchmarkTiming.await(name + " to be Ready", () -> {
                manager.requireAlive();
                return readyNamespaces.contains(name);
            });
        });
    }

    private static double median(List<Double> seconds) {
        return BenchmarkTiming.median(seconds.stream().mapToDouble(Double::doubleValue));
    }
}
