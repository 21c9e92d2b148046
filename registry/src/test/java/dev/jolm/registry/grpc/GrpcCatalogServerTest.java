package dev.jolm.registry.grpc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableList;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.grpc.wire.ExperimentalRegistryGrpc;
import dev.jolm.registry.grpc.wire.RegistryGrpc;
import dev.jolm.registry.grpc.wire.Wire;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.stub.MetadataUtils;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GrpcCatalogServerTest {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

    static DiskSpool spool;
    static GrpcCatalogServer server;
    static ManagedChannel channel;
    static RegistryGrpc.RegistryBlockingStub api;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        spool = DiskSpool.temporary();
        CatalogLoadResult loaded = SampleCatalog.load(folder, spool);
        server = GrpcCatalogServer.start(loaded.catalog(), loaded.customBlobs(), ANY_PORT);
        channel = GrpcChannelFactory.open(server.address(), Map.of(), EgressPolicy.ANYWHERE);
        api = RegistryGrpc.newBlockingStub(channel);
    }

    @AfterAll
    static void stop() {
        channel.shutdownNow();
        server.close();
        spool.close();
    }

    @Test
    void listsAndDescribesPackages() {
        assertThat(all(api.listPackages(Wire.ListPackageRequest.getDefaultInstance())))
                .extracting(Wire.PackageName::getName)
                .containsExactly("app", "db");
        Wire.Package db =
                api.getPackage(Wire.GetPackageRequest.newBuilder().setName("db").build());
        assertThat(db.getDefaultChannelName()).isEqualTo("stable");
        assertThat(db.getDeprecation().getMessage()).isEqualTo("use another");
        assertThat(db.getChannelsList())
                .extracting(each -> each.getName() + " " + each.getCsvName() + " " + each.hasDeprecation())
                .containsExactly("old db.v1 true", "stable db.v3 false");
    }

    @Test
    void listsEachEntryWithItsEdgesAndOnlyInlineManifests() {
        List<Wire.Bundle> listed = all(api.listBundles(Wire.ListBundlesRequest.getDefaultInstance()));
        assertThat(listed)
                .extracting(each -> each.getChannelName() + " " + each.getCsvName() + " " + each.getReplaces()
                        + each.getSkipsList() + " " + each.getObjectCount())
                .containsExactly(
                        "main app.v1 [] 2",
                        "old db.v1 [] 0",
                        "stable db.v1 [] 0",
                        "stable db.v2 db.v1[] 0",
                        "stable db.v3 db.v2[db.v0, db.v1] 0");
        assertThat(listed.get(0).getCsvJson()).isEqualTo(SampleCatalog.INLINE_CSV);
        assertThat(listed.get(1).getCsvJson()).isEmpty();
        assertThat(listed.get(1).getDeprecation().getMessage()).isEqualTo("use v3");
        assertThat(listed.get(0).getRequiredApisList())
                .extracting(Wire.GroupVersionKind::getKind)
                .containsExactly("Db");
        assertThat(listed.get(0).getDependenciesList())
                .extracting(each -> each.getType() + each.getValue())
                .containsExactly(
                        "olm.gvk{\"group\":\"example.com\",\"kind\":\"Db\",\"version\":\"v1\"}",
                        "olm.package{\"packageName\":\"db\",\"version\":\">=2.0.0\"}");
    }

    @Test
    void givesOneBundleWithoutEdgesAndWithACsvForDisplay() {
        Wire.Bundle head = api.getBundleForChannel(Wire.GetBundleInChannelRequest.newBuilder()
                .setPkgName("db")
                .setChannelName("stable")
                .build());
        assertThat(head).isEqualTo(api.getBundle(entry("db", "stable", "db.v3")));
        assertThat(head.getReplaces() + head.getSkipsList() + head.getSkipRange())
                .isEqualTo("[]<3.0.0");
        assertThat(head.getObjectList()).containsExactly(head.getCsvJson());
        assertThat(Json.parse(head.getCsvJson())).isEqualTo(Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: db.v3, annotations: {a: b}}
                spec:
                  displayName: Db
                  description: A database
                  version: 3.0.0
                  customresourcedefinitions: {owned: [{name: dbs.example.com}]}
                  install: {strategy: deployment, spec: {deployments: []}}
                  icon: [{base64data: aWNvbg==, mediatype: image/png}]
                  relatedImages: [{name: server, image: "registry.example/server:3"}]
                """));
    }

    @Test
    void findsSuccessorsAndPrefersTheOneNearestTheHead() {
        assertThat(rows(api.getChannelEntriesThatReplace(Wire.GetAllReplacementsRequest.newBuilder()
                        .setCsvName("db.v1")
                        .build())))
                .containsExactly("stable db.v2<db.v1", "stable db.v3<db.v2");
        var request = Wire.GetReplacementRequest.newBuilder()
                .setPkgName("db")
                .setChannelName("stable")
                .setCsvName("db.v1");
        assertThat(api.getBundleThatReplaces(request.build()).getCsvName()).isEqualTo("db.v3");
    }

    @Test
    void findsProviders() {
        var any = Wire.GetAllProvidersRequest.newBuilder()
                .setGroup("example.com")
                .setVersion("v1")
                .setKind("Db")
                .setPlural("ignored");
        assertThat(rows(api.getChannelEntriesThatProvide(any.build())))
                .containsExactly(
                        "old db.v1<",
                        "stable db.v1<",
                        "stable db.v2<db.v1",
                        "stable db.v3<db.v2",
                        "stable db.v3<db.v0",
                        "stable db.v3<db.v1");
        var latest = Wire.GetLatestProvidersRequest.newBuilder()
                .setGroup("example.com")
                .setVersion("v1")
                .setKind("Db");
        assertThat(rows(api.getLatestChannelEntriesThatProvide(latest.build())))
                .containsExactly("old db.v1<", "stable db.v3<db.v2", "stable db.v3<db.v1");
        var usual = Wire.GetDefaultProviderRequest.newBuilder()
                .setGroup("example.com")
                .setVersion("v1")
                .setKind("Db");
        assertThat(api.getDefaultBundleThatProvides(usual.build()).getCsvName()).isEqualTo("db.v3");
    }

    @Test
    void tellsAbsenceByItsStatus() {
        assertThatThrownBy(() -> api.getBundle(entry("DB", "stable", "db.v1")))
                .hasMessage("NOT_FOUND: the catalog has no package \"DB\"");
        assertThatThrownBy(() -> api.getBundle(entry("db", "", "db.v1")))
                .hasMessage("NOT_FOUND: package db has no channel \"\"; it has old, stable");
        assertThatThrownBy(() -> api.getBundle(entry("db", "old", "db.v2"))).hasMessageStartingWith("NOT_FOUND");
        assertThatThrownBy(() ->
                        all(api.getChannelEntriesThatReplace(Wire.GetAllReplacementsRequest.getDefaultInstance())))
                .hasMessageStartingWith("NOT_FOUND");
    }

    @Test
    void isHealthyUnderAnyName() {
        var request = HealthCheckRequest.newBuilder().setService("Registry").build();
        assertThat(HealthGrpc.newBlockingStub(channel).check(request).getStatus())
                .isEqualTo(HealthCheckResponse.ServingStatus.SERVING);
    }

    @Test
    void givesCustomSchemasOnlyToThoseWhoAcknowledgeTheExperiment() {
        var request = Wire.ExperimentalListPackageCustomSchemasRequest.newBuilder()
                .setSchema("example.notes")
                .setPackageName("db");
        var unaware = ExperimentalRegistryGrpc.newBlockingStub(channel);
        assertThat(all(unaware.experimentalListPackageCustomSchemas(request.build())))
                .isEmpty();

        var headers = new Metadata();
        headers.put(Metadata.Key.of("x-acknowledge-experimental", Metadata.ASCII_STRING_MARSHALLER), "true");
        var aware = unaware.withInterceptors(MetadataUtils.newAttachHeadersInterceptor(headers));
        assertThat(all(aware.experimentalListPackageCustomSchemas(request.build())))
                .singleElement()
                .satisfies(notes -> {
                    assertThat(notes.getFieldsOrThrow("text").getStringValue()).isEqualTo("hello");
                    assertThat(notes.getFieldsOrThrow("tags")
                                    .getListValue()
                                    .getValues(1)
                                    .getBoolValue())
                            .isTrue();
                });
        assertThat(all(aware.experimentalListPackageCustomSchemas(
                        request.clearPackageName().build())))
                .isEmpty();
        assertThatThrownBy(() -> all(aware.experimentalListPackageCustomSchemas(
                        request.setSchema("../x").build())))
                .hasMessageStartingWith("INVALID_ARGUMENT");
    }

    @Test
    void readsInlineBundlesFromDiskOnlyAsFastAsTheCallerTakesThem() {
        var reads = new AtomicInteger();
        var details = new Bundle.Details(List.of(Json.object().put("filler", "x".repeat(5 << 20))), null, List.of());
        var bundle = new Bundle("big.v1", "big", Version.ZERO, "", List.of(), null, "", () -> {
            reads.incrementAndGet();
            return details;
        });
        SortedMap<String, Channel> channels = new TreeMap<>();
        IntStream.range(0, 20)
                .forEach(n -> channels.put(
                        "c" + n, new Channel("c" + n, List.of(new Channel.Entry("big.v1", "", List.of(), "")), "")));
        var big = new CatalogPackage(
                "big", "c0", channels, Map.of("big.v1", bundle), "", () -> CatalogPackage.Display.NONE);
        try (var bigServer = GrpcCatalogServer.start(Catalog.of(List.of(big)), ANY_PORT)) {
            ManagedChannel slow = GrpcChannelFactory.open(bigServer.address(), Map.of(), EgressPolicy.ANYWHERE);
            Iterator<Wire.Bundle> stream =
                    RegistryGrpc.newBlockingStub(slow).listBundles(Wire.ListBundlesRequest.getDefaultInstance());
            int taken = 0;
            for (; stream.hasNext(); taken++) {
                assertThat(stream.next().getObject(0).length()).isGreaterThan(5 << 20);
                assertThat(reads.get()).isLessThan(taken + 8);
            }
            assertThat(taken).isEqualTo(20);
            slow.shutdownNow();
        }
    }

    @Test
    void saysThatItsPortIsTaken() {
        var taken = new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port());
        assertThatThrownBy(() -> GrpcCatalogServer.start(Catalog.of(List.of()), taken))
                .hasMessageContaining("already in use")
                .hasMessageEndingWith("choose another port or address");
    }

    private static Wire.GetBundleRequest entry(String packageName, String channelName, String bundle) {
        return Wire.GetBundleRequest.newBuilder()
                .setPkgName(packageName)
                .setChannelName(channelName)
                .setCsvName(bundle)
                .build();
    }

    private static List<String> rows(Iterator<Wire.ChannelEntry> stream) {
        return all(stream).stream()
                .map(row -> row.getChannelName() + " " + row.getBundleName() + "<" + row.getReplaces())
                .toList();
    }

    private static <T> List<T> all(Iterator<T> stream) {
        return ImmutableList.copyOf(stream);
    }
}
