package dev.jolm.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.bench.BenchmarkCatalogGenerator.Release;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Typical administrator tasks, run only through the Kubernetes API. Each workload returns its timings in seconds. */
final class BenchmarkWorkloads implements AutoCloseable {
    static final String GLOBAL = "default";
    private static final int BUNDLES = 5000;
    private static final int NAMESPACES = 300;
    private static final int INSTALLS = 9;
    private static final int UPGRADES = 10;
    private static final int BURST = 30;
    private static final int FAN_OUTS = 3;
    private static final int NEIGHBOURS = 3;

    private final KubeClient kube;
    private final int scale;
    private final Release upgraded = Release.newest(1);
    private final Iterator<Release> unused;
    private final String catalogImage;
    private final Set<ObjectKey> succeeded = ConcurrentHashMap.newKeySet();
    private final ListWatcher originals;

    BenchmarkWorkloads(KubeClient kube, LocalRegistry registry, int scale) {
        this.kube = kube;
        this.scale = scale;
        List<Release> installed = IntStream.iterate(2, operator -> operator + 1)
                .mapToObj(Release::newest)
                .filter(release -> !release.hasDependency())
                .limit(INSTALLS + BURST + FAN_OUTS + NEIGHBOURS)
                .toList();
        this.unused = installed.iterator();
        Map<Release, String> images = new HashMap<>();
        Stream.concat(installed.stream(), IntStream.range(0, UPGRADES).mapToObj(this::beforeUpgraded))
                .forEach(release -> images.put(
                        release,
                        registry.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(BenchmarkCatalogGenerator.manifests(release)))));
        this.catalogImage = registry.push(
                "catalog:latest",
                TestImage.catalog(BenchmarkCatalogGenerator.text(
                        BUNDLES * scale,
                        release ->
                                images.getOrDefault(release, registry.address() + "/never-pulled:" + release.name()))));
        this.originals =
                kube.watch(ClusterServiceVersion.TYPE, ListOptions.ALL.labelled("!" + Labels.COPIED_FROM), csv -> {
                    if (csv.text("/status/phase").equals("Succeeded")) {
                        succeeded.add(csv.key());
                    }
                });
    }

    ObjectNode catalog() {
        var key = new ObjectKey(GLOBAL, BenchmarkNamespace.CATALOG);
        return Json.object().put("bundles", BUNDLES * scale).put("wall_s", BenchmarkTiming.seconds(() -> {
            new BenchmarkNamespace(kube, GLOBAL).createCatalogSource(key.name(), catalogImage);
            BenchmarkTiming.await(
                    "the catalog",
                    () -> kube.get(CatalogSource.TYPE, key)
                            .orElseThrow()
                            .text("/status/connectionState/lastObservedState")
                            .equals("READY"));
        }));
    }

    ObjectNode install() {
        return Json.object().put("median_s", installOneByOne(INSTALLS));
    }

    ObjectNode upgrade() {
        String namespace = tenant(upgraded);
        return Json.object().put("wall_s", BenchmarkTiming.seconds(() -> {
            subscribe(namespace, beforeUpgraded(UPGRADES - 1));
            awaitAll(List.of(new ObjectKey(namespace, upgraded.name())));
        }));
    }

    ObjectNode burst() {
        List<Release> releases = take(BURST);
        releases.forEach(this::tenant);
        return Json.object()
                .put(
                        "wall_s",
                        BenchmarkTiming.seconds(() -> awaitAll(releases.stream()
                                .map(release -> subscribe(release.packageName(), release))
                                .toList())));
    }

    ObjectNode fanOut() {
        IntStream.range(0, NAMESPACES * scale).parallel().forEach(number -> namespace("tenant-" + number));
        namespace("everywhere").createOperatorGroup();
        int wanted = FAN_OUTS
                * (kube.list(BuiltInTypes.NAMESPACE, ListOptions.ALL.onlyMetadata())
                                .size()
                        - 1
                        + NEIGHBOURS);
        Set<ObjectKey> copies = ConcurrentHashMap.newKeySet();
        try (ListWatcher watch = kube.watch(
                ClusterServiceVersion.TYPE,
                ListOptions.ALL.labelled(Labels.COPIED_FROM).onlyMetadata(),
                copy -> copies.add(copy.key()))) {
            watch.listed().join();
            long began = System.nanoTime();
            awaitAll(take(FAN_OUTS).stream()
                    .map(release -> subscribe("everywhere", release))
                    .toList());
            BenchmarkTiming.await("the first copies", () -> copies.size() >= wanted / 10);
            ObjectNode figures = Json.object()
                    .put("other_install_median_s", installOneByOne(NEIGHBOURS))
                    .put("copies_by_then", copies.size());
            BenchmarkTiming.await("all copies", () -> copies.size() >= wanted);
            return figures.put("copies", wanted).put("wall_s", BenchmarkTiming.secondsSince(began));
        }
    }

    private double installOneByOne(int count) {
        return BenchmarkTiming.median(take(count).stream().mapToDouble(release -> {
            String namespace = tenant(release);
            return BenchmarkTiming.seconds(() -> awaitAll(List.of(subscribe(namespace, release))));
        }));
    }

    private Release beforeUpgraded(int steps) {
        return new Release(upgraded.operator(), upgraded.number() - steps);
    }

    private List<Release> take(int count) {
        return Stream.generate(unused::next).limit(count).toList();
    }

    private String tenant(Release release) {
        String name = release.packageName();
        namespace(name).createOperatorGroup(name);
        return name;
    }

    private ObjectKey subscribe(String namespace, Release release) {
        new BenchmarkNamespace(kube, namespace).subscribe(release, GLOBAL);
        return new ObjectKey(namespace, release.name());
    }

    private void awaitAll(List<ObjectKey> csvs) {
        BenchmarkTiming.await(csvs.toString(), () -> succeeded.containsAll(csvs));
    }

    private BenchmarkNamespace namespace(String name) {
        return BenchmarkNamespace.create(kube, name);
    }

    @Override
    public void close() {
        originals.close();
    }
}
