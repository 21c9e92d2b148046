package dev.jolm.bench;

import dev.jolm.api.v0.CatalogSource;
import dev.jolm.kube.KubeClient;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Sixteen CatalogSources of one YAML document of 13 MiB, which is just within the limit on values. */
final class LargeCatalogNeighbour implements NoisyNeighbourWorkload {
    private static final int SOURCES = 16;
    private static final int BYTES = 13 << 20;
    private static final Set<String> FINAL_STATES = Set.of("READY", "TRANSIENT_FAILURE");

    private final BenchmarkNamespace namespace;
    private final LocalRegistry registry;
    private int round;

    LargeCatalogNeighbour(KubeClient kube, LocalRegistry registry) {
        this.namespace = BenchmarkNamespace.create(kube, "large-catalogs");
        this.registry = registry;
    }

    /** Each round has a new image, so that no cache can spare the manager its work. */
    @Override
    public void disturb() {
        if (FINAL_STATES.containsAll(states())) {
            close();
            round++;
            String image = registry.push("large:" + round, TestImage.catalog(catalog(registry.address())));
            IntStream.range(0, SOURCES).forEach(i -> namespace.createCatalogSource("large-" + round + "-" + i, image));
        }
    }

    /** From the first status until every source is loaded or refused. */
    @Override
    public boolean isDisturbing() {
        List<String> states = states();
        return !states.stream().allMatch(String::isEmpty) && !FINAL_STATES.containsAll(states);
    }

    private List<String> states() {
        return namespace.list(CatalogSource.TYPE).stream()
                .map(source -> source.text("/status/connectionState/lastObservedState"))
                .toList();
    }

    private String catalog(String registryAddress) {
        var text = new StringBuilder("""
                schema: olm.package
                name: large
                defaultChannel: stable
                ---
                schema: olm.channel
                package: large
                name: stable
                entries: [{name: large.v1.0.0}]
                ---
                schema: olm.bundle
                package: large
                name: large.v1.0.0
                image: %s/never-pulled:%d
                properties:
                - {type: olm.package, value: {packageName: large, version: 1.0.0}}
                - type: olm.csv.metadata
                  value:
                    annotations:
                """.formatted(registryAddress, round));
        for (int key = 0; text.length() < BYTES; key++) {
            text.append("      example.com/key-%07d: the-value-of-this-key-%<07d\n".formatted(key));
        }
        return text.toString();
    }

    @Override
    public void close() {
        namespace.deleteAll(CatalogSource.TYPE);
    }
}
