package dev.jolm.registry.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.Gvk;
import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.BackgroundTask;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.MinimumTransferRate;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.InsecureServerCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Server;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Reads from servers that answer as SQLite indexes and broken catalogs do. */
class GrpcCatalogDownloaderTest {
    static final Gvk DB = new Gvk("example.com", "v1", "Db");
    static final Wire.GroupVersionKind DB_MESSAGE = Wire.GroupVersionKind.newBuilder()
            .setGroup("example.com")
            .setVersion("v1")
            .setKind("Db")
            .setPlural("dbs")
            .build();

    final DiskSpool spool = DiskSpool.temporary();
    volatile Consumer<StreamObserver<Wire.Bundle>> ending = StreamObserver::onCompleted;
    GrpcCatalogDownloader.Limits limits = GrpcCatalogDownloader.Limits.DEFAULT;

    @AfterEach
    void close() {
        spool.close();
    }

    @Test
    void makesPropertiesOfApisAndTheVersion() throws IOException {
        Bundle bundle = only(load(
                bundle("a.v1").setVersion("v1.2").addProvidedApis(DB_MESSAGE).addRequiredApis(DB_MESSAGE)));
        assertThat(bundle.properties())
                .containsExactly(
                        BundleProperty.provides(DB),
                        BundleProperty.requires(DB),
                        BundleProperty.ofPackage("a", "1.2.0"));
        assertThat(bundle.needs()).isNull();
    }

    @Test
    void prefersDependenciesToRequiredApisAndDropsUnknownOnes() throws IOException {
        Bundle bundle = only(load(bundle("a.v1")
                .addRequiredApis(DB_MESSAGE)
                .addDependencies(dependency("olm.package", "{\"packageName\":\"b\",\"version\":\">1.0.0\"}"))
                .addDependencies(dependency("olm.label", "{\"label\":\"fast\"}"))
                .addDependencies(dependency("olm.constraint", "{\"cel\":{\"rule\":\"true\"}}"))
                .addDependencies(dependency("other", "not JSON"))));
        assertThat(bundle.properties())
                .extracting(BundleProperty::type)
                .containsExactly("olm.package.required", "olm.label.required", "olm.constraint", "olm.package");
        assertThat(bundle.properties().get(0)).isEqualTo(BundleProperty.requiresPackage("b", ">1.0.0"));
    }

    @Test
    void neverKeepsManifestsOfABundleThatHasAnImage() throws IOException {
        Bundle bundle =
                only(load(bundle("a.v1").setCsvJson(SampleCatalog.INLINE_CSV).addObject(SampleCatalog.INLINE_CONFIG)));
        assertThat(bundle.details().get().objects()).isEmpty();
        assertThat(bundle.needs().minKubeVersion()).isEqualTo("1.25.0");
    }

    @Test
    void reportsWhatItLeavesOut() throws IOException {
        CatalogLoadResult loaded = load(
                bundle("a.v1").setSkipRange("~1"),
                bundle("a.v2").addDependencies(dependency("olm.gvk", "{")),
                bundle("a.v3").clearBundlePath(),
                bundle("a.v4").setChannelName("forked"),
                bundle("a.v5").setChannelName("forked"),
                bundle("gone.v1").setPackageName("gone"));
        assertThat(loaded.catalog().packages()).containsOnlyKeys("a");
        assertThat(loaded.catalog().packages().get("a").channels().values())
                .containsExactly(new Channel("main", List.of(new Channel.Entry("a.v1", "", List.of(), "")), ""));
        assertThat(loaded.problems())
                .extracting(problem ->
                        problem.level() + " " + problem.message().toString().replaceFirst("[:,].*", ""))
                .containsExactlyInAnyOrder(
                        "WARNING the skipRange of bundle a.v1 is ignored",
                        "ERROR bundle a.v2 is omitted",
                        "ERROR bundle a.v3 is omitted",
                        "ERROR a channel is omitted",
                        "ERROR omitted because the server lists its bundles but cannot describe it");
    }

    @Test
    void chargesWhatStaysLoadedToTheMemoryBudget() {
        var budget = new MemoryBudget("olm", 20 << 20, 2);
        try (MemoryAccount account = budget.open("tenant", new MemoryAccount.Listener() {})) {
            loadWithin(account, bundle("a.v1").setReplaces("x".repeat(1 << 20)));

            assertThat(budget.contentBytesByNamespace().get("tenant")).isBetween(1L << 20, 2L << 20);
        }
    }

    @Test
    void refusesAMessageThatWouldGrowTooLargeWhenDecoded() {
        try (MemoryAccount account =
                new MemoryBudget("olm", 20 << 20, 2).open("tenant", new MemoryAccount.Listener() {})) {
            assertThatThrownBy(() -> loadWithin(account, bundle("a.v1").addAllSkips(Collections.nCopies(200_000, ""))))
                    .isInstanceOf(MemoryBudgetException.class);
        }
    }

    @Test
    void failsWholeWhenTheStreamBreaks() {
        ending = stream ->
                stream.onError(Status.INTERNAL.withDescription("disk on fire").asRuntimeException());
        assertThatThrownBy(() -> load(bundle("a.v1")))
                .isInstanceOf(RegistryException.class)
                .hasMessageContaining("disk on fire");
    }

    @Test
    void boundsTimeAndSize() {
        ending = stream -> {};
        limits = new GrpcCatalogDownloader.Limits(new MinimumTransferRate(1024, Duration.ofSeconds(1)), 10, 1000, 1000);
        assertThatThrownBy(() -> load())
                .hasMessageContaining("the server is too slow: it sent less than 1 KiB in 1 s; check");
        limits = new GrpcCatalogDownloader.Limits(MinimumTransferRate.DEFAULT, 1, 1000, 500);
        assertThatThrownBy(() -> load(bundle("a.v1"), bundle("a.v2")))
                .hasMessageContaining("limit of 1 channel entries");
        assertThatThrownBy(() -> load(bundle("a.v1").addObject("x".repeat(1000))))
                .hasMessageContaining("limit of 1000 bytes");
        assertThatThrownBy(() -> load(bundle("a".repeat(600)))).hasMessageContaining("limit of 500 bytes of names");
    }

    @Test
    void anInterruptCancelsTheCall() throws Exception {
        var listing = new CompletableFuture<ServerCallStreamObserver<Wire.Bundle>>();
        var cancelled = new CountDownLatch(1);
        ending = stream -> {
            var call = (ServerCallStreamObserver<Wire.Bundle>) stream;
            call.setOnCancelHandler(cancelled::countDown);
            listing.complete(call);
        };
        Server server = serve(bundle("a.v1"));
        try (var client = GrpcCatalogClient.connect("127.0.0.1:" + server.getPort(), () -> {});
                var load = new BackgroundTask(() -> client.load(spool))) {
            listing.get(1, TimeUnit.MINUTES);
            assertThat(load.interrupt()).isInstanceOf(CancellationException.class);
            assertThat(cancelled.await(1, TimeUnit.MINUTES)).isTrue();

            ending = StreamObserver::onCompleted;
            assertThat(only(client.load(spool)).name()).isEqualTo("a.v1");
        } finally {
            server.shutdownNow();
        }
    }

    private static Wire.Bundle.Builder bundle(String name) {
        return Wire.Bundle.newBuilder()
                .setCsvName(name)
                .setPackageName("a")
                .setChannelName("main")
                .setVersion("1.0.0")
                .setBundlePath("registry.example/a:1");
    }

    private static Wire.Dependency dependency(String type, String value) {
        return Wire.Dependency.newBuilder().setType(type).setValue(value).build();
    }

    private static Bundle only(CatalogLoadResult loaded) {
        assertThat(loaded.problems()).isEmpty();
        return loaded.catalog().packages().get("a").bundles().get("a.v1");
    }

    private Server serve(Wire.Bundle.Builder... bundles) throws IOException {
        var service = new RegistryGrpc.RegistryImplBase() {
            @Override
            public void listBundles(Wire.ListBundlesRequest request, StreamObserver<Wire.Bundle> caller) {
                Stream.of(bundles).forEach(bundle -> caller.onNext(bundle.build()));
                ending.accept(caller);
            }

            @Override
            public void getPackage(Wire.GetPackageRequest request, StreamObserver<Wire.Package> caller) {
                GrpcResponseSender.one(caller, () -> {
                    if (!request.getName().equals("a")) {
                        throw Status.UNKNOWN.withDescription("not found").asRuntimeException();
                    }
                    return Wire.Package.newBuilder()
                            .setName("a")
                            .setDefaultChannelName("main")
                            .build();
                });
            }
        };
        return NettyServerBuilder.forAddress(GrpcCatalogServerTest.ANY_PORT, InsecureServerCredentials.create())
                .addService(service)
                .build()
                .start();
    }

    private void loadWithin(MemoryAccount account, Wire.Bundle.Builder bundle) {
        account.run(() -> {
            try {
                return load(bundle);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private CatalogLoadResult load(Wire.Bundle.Builder... bundles) throws IOException {
        Server server = serve(bundles);
        String address = "127.0.0.1:" + server.getPort();
        ManagedChannel channel = GrpcChannelFactory.open(address, Map.of(), EgressPolicy.ANYWHERE);
        try {
            return new GrpcCatalogDownloader(address, channel, spool, limits).run();
        } finally {
            channel.shutdownNow();
            server.shutdownNow();
        }
    }
}
