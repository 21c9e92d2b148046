package dev.jolm.bench;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.KubeClient;
import dev.jolm.testkit.FaultInjectingRegistryProxy;
import dev.jolm.testkit.FaultInjectingRegistryProxy.Behaviour;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Twenty CatalogSources on a registry that sends a byte every five seconds. The manager keeps retrying them. */
final class SlowRegistryNeighbour implements NoisyNeighbourWorkload {
    private static final int SOURCES = 20;

    private final BenchmarkNamespace namespace;
    private final FaultInjectingRegistryProxy proxy;
    private final List<String> images;
    private boolean started;

    SlowRegistryNeighbour(KubeClient kube, LocalRegistry registry) {
        namespace = BenchmarkNamespace.create(kube, "slow-registry");
        proxy = FaultInjectingRegistryProxy.before(registry);
        proxy.behave(Behaviour.trickling(Duration.ofSeconds(5)));
        images = IntStream.rangeClosed(1, SOURCES)
                .mapToObj(number -> proxy.nameOf(registry.push(
                        "slow:" + number,
                        TestImage.catalog(BenchmarkCatalogGenerator.text(
                                IntStream.of(number), release -> registry.address() + "/never-pulled:latest")))))
                .toList();
    }

    @Override
    public void disturb() {
        if (!started) {
            started = true;
            IntStream.range(0, SOURCES).forEach(i -> namespace.createCatalogSource("slow-" + i, images.get(i)));
        }
    }

    @Override
    public boolean isDisturbing() {
        return proxy.openCalls() > 0;
    }

    @Override
    public void close() {
        namespace.deleteAll(CatalogSource.TYPE);
        proxy.close();
    }
}
