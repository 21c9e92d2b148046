package dev.jolm.bench;

import dev.jolm.api.ObjectKey;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.engine.resolve.PackageRequirement;
import dev.jolm.engine.resolve.Resolution;
import dev.jolm.engine.resolve.ResolutionRequest;
import dev.jolm.engine.resolve.Resolver;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The catalog reader and the resolver, with the manager's compiler and collector. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SampleTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(
        value = 1,
        jvmArgs = {"-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"})
@SuppressWarnings("NullAway.Init")
public class CatalogBenchmarks {
    private static final ObjectKey SOURCE = new ObjectKey("team", "catalog");

    /** A number of bundles to generate, or the path of a file-based catalog. */
    @Param({"5000", "50000"})
    public String catalog;

    private Path path;
    private DiskSpool spool;
    private List<VisibleCatalog> visible;
    private List<PackageRequirement> requirements;
    private int next;

    @Setup
    public void load() throws IOException {
        if (catalog.matches("[0-9]+")) {
            path = Files.writeString(
                    Files.createTempFile("jolm-bench-", ".json"),
                    BenchmarkCatalogGenerator.text(
                            Integer.parseInt(catalog), release -> "example.invalid/" + release.name()));
            path.toFile().deleteOnExit();
        } else {
            path = Path.of(catalog);
        }
        spool = DiskSpool.temporary();
        Catalog content = FileBasedCatalogReader.read(path, spool).catalog();
        visible = List.of(VisibleCatalog.of(SOURCE, 0, content));
        requirements = content.packages().keySet().stream()
                .map(CatalogBenchmarks::requirement)
                .toList();
    }

    @TearDown
    public void close() {
        spool.close();
    }

    @Benchmark
    public Catalog read() {
        try (DiskSpool own = DiskSpool.temporary()) {
            return FileBasedCatalogReader.read(path, own).catalog();
        }
    }

    /** Each package in turn. */
    @Benchmark
    public Resolution resolveOne() {
        return resolve(1);
    }

    @Benchmark
    public Resolution resolveTwenty() {
        return resolve(20);
    }

    private Resolution resolve(int count) {
        List<PackageRequirement> asked = IntStream.range(next, next + count)
                .mapToObj(at -> requirements.get(at % requirements.size()))
                .toList();
        next = (next + count) % requirements.size();
        return Resolver.resolve(new ResolutionRequest(
                asked, List.of(), visible, ResolutionRequest.Target.unconstrained(SOURCE.namespace())));
    }

    private static PackageRequirement requirement(String packageName) {
        return PackageRequirement.newest(
                new PackageRequirement.Owner("Subscription", packageName, Instant.EPOCH), SOURCE, packageName);
    }
}
