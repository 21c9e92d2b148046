package dev.jolm.registry.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.ManagedChannel;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestDeduplicationInterceptorTest {
    @Test
    void onlyAClientThatAsksIsSparedTheRepeats(@TempDir Path folder) throws IOException {
        try (DiskSpool spool = DiskSpool.temporary();
                GrpcCatalogServer server = GrpcCatalogServer.start(
                        inTwoChannels(SampleCatalog.load(folder, spool)),
                        List.of(),
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            ManagedChannel channel = GrpcChannelFactory.open(server.address(), Map.of(), EgressPolicy.ANYWHERE);
            try {
                var api = RegistryGrpc.newBlockingStub(channel);

                assertThat(manifestCounts(api)).containsExactly(2, 2);
                assertThat(manifestCounts(api.withInterceptors(ManifestDeduplicationInterceptor.ask())))
                        .containsExactly(2, 0);
                CatalogPackage read = new GrpcCatalogDownloader(
                                server.address(), channel, spool, GrpcCatalogDownloader.Limits.DEFAULT)
                        .run()
                        .catalog()
                        .find("app")
                        .orElseThrow();
                assertThat(read.channels()).containsOnlyKeys("main", "next");
                assertThat(read.bundle("app.v1").orElseThrow().details().get().objects())
                        .hasSize(2);
            } finally {
                channel.shutdownNow();
            }
        }
    }

    private static Catalog inTwoChannels(CatalogLoadResult sample) {
        CatalogPackage app = sample.catalog().find("app").orElseThrow();
        var channels = new TreeMap<>(app.channels());
        channels.put("next", new Channel("next", channels.get("main").entries(), ""));
        return Catalog.of(List.of(new CatalogPackage("app", "main", channels, app.bundles(), "", app.display())));
    }

    private static List<Integer> manifestCounts(RegistryGrpc.RegistryBlockingStub api) {
        List<Integer> counts = new ArrayList<>();
        api.listBundles(Wire.ListBundlesRequest.getDefaultInstance())
                .forEachRemaining(bundle -> counts.add(bundle.getObjectCount()));
        return counts;
    }
}
