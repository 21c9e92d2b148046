package dev.jolm.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TempDirectoryCleaner;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;

/** Times {@code jolm mirror} against {@code crane copy} on the same images, each into a new registry on loopback. */
final class MirrorBenchmark {
    private static final int ROUNDS = 3;
    private static final int PARALLEL = 8;

    /** Each release has a bundle, and an operator for two platforms with two layers of its own on a shared base. */
    private record Workload(String name, int releases, int layerBytes) {}

    private static final List<Workload> WORKLOADS = List.of(
            new Workload("mirror-small", 2, 1 << 20),
            new Workload("mirror-many", 100, 256 << 10),
            new Workload("mirror-large", 12, 40 << 20));

    private final Path launcher;
    private final LocalRegistry source;
    private final Path scratch;

    /** The catalog is last. */
    private final List<String> images = new ArrayList<>();

    private MirrorBenchmark(Path launcher, LocalRegistry source, Path scratch) {
        this.launcher = launcher;
        this.source = source;
        this.scratch = scratch;
    }

    static void run(Path launcher) throws IOException {
        for (Workload workload : WORKLOADS) {
            Path scratch = Files.createTempDirectory("jolm-bench");
            try (LocalRegistry source = LocalRegistry.start()) {
                new MirrorBenchmark(launcher, source, scratch).measure(workload);
            } finally {
                TempDirectoryCleaner.delete(scratch);
            }
        }
    }

    private void measure(Workload workload) {
        publish(workload);
        Map<String, Consumer<String>> tools = new LinkedHashMap<>();
        tools.put("jolm_s", this::jolm);
        tools.put("crane_s", registry -> crane(registry, 1));
        tools.put("crane_parallel_s", registry -> crane(registry, PARALLEL));
        Map<String, DoubleStream.Builder> times = new LinkedHashMap<>();
        for (int round = 0; round < ROUNDS; round++) {
            tools.forEach((name, tool) -> {
                try (LocalRegistry target = LocalRegistry.start()) {
                    times.computeIfAbsent(name, unused -> DoubleStream.builder())
                            .add(BenchmarkTiming.seconds(() -> tool.accept(target.address())));
                }
            });
        }
        ObjectNode line = Json.object()
                .put("workload", workload.name)
                .put("images", images.size())
                .put("mib", ((4L * workload.releases + 2) * workload.layerBytes) >> 20);
        times.forEach((name, seconds) -> line.put(name, BenchmarkTiming.median(seconds.build())));
        System.out.println(line);
    }

    private void jolm(String registry) {
        String cache = scratch.resolve(UUID.randomUUID().toString()).toString();
        execute(launcher.toString(), "mirror", images.get(images.size() - 1), "--to", registry, "--cache-dir", cache);
    }

    private void crane(String registry, int processes) {
        ExecutorService pool = Executors.newFixedThreadPool(processes);
        try {
            CompletableFuture.allOf(images.stream()
                            .map(image -> CompletableFuture.runAsync(
                                    () -> execute("crane", "copy", image, image.replace(source.address(), registry)),
                                    pool))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } finally {
            pool.shutdownNow();
        }
    }

    private void publish(Workload workload) {
        Map<String, TestImageLayerBuilder> bases =
                Map.of("linux/amd64", layer(workload), "linux/arm64", layer(workload));
        var catalog = new StringBuilder();
        for (int i = 0; i < workload.releases; i++) {
            String name = "operator" + i;
            Map<String, TestImage> platforms = new HashMap<>();
            bases.forEach((platform, base) ->
                    platforms.put(platform, TestImage.of(Map.of(), base, layer(workload), layer(workload))));
            String operator = source.push(name + ":1", TestImage.index(platforms));
            String bundle = source.push(
                    name + "-bundle:1", TestImage.bundle(List.of(Yaml.object("""
                    kind: ClusterServiceVersion
                    metadata: {name: %s.v1}
                    spec: {relatedImages: [{name: operator, image: '%s'}]}
                    """.formatted(name, operator)))));
            images.addAll(List.of(operator, bundle));
            catalog.append("""
                    ---
                    {schema: olm.package, name: %1$s, defaultChannel: stable}
                    ---
                    {schema: olm.channel, package: %1$s, name: stable, entries: [{name: %1$s.v1}]}
                    ---
                    {schema: olm.bundle, package: %1$s, name: %1$s.v1, image: '%2$s',
                     properties: [{type: olm.package, value: {packageName: %1$s, version: 1.0.0}}]}
                    """.formatted(name, bundle));
        }
        images.add(source.push("catalog:latest", TestImage.catalog(catalog.toString())));
    }

    /** Random, like compressed data. */
    private static TestImageLayerBuilder layer(Workload workload) {
        byte[] content = new byte[workload.layerBytes];
        new SplittableRandom().nextBytes(content);
        return new TestImageLayerBuilder().file("data", content).compressed(TestImageLayerBuilder.Compression.NONE);
    }

    private static void execute(String... command) {
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("JOLM_NO_BUILD", "1");
        try {
            Process process = builder.start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(List.of(command) + " failed:\n" + output);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("cannot run " + command[0] + "; put it on PATH", e);
        }
    }
}
