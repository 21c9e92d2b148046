package dev.jolm.manager.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.registry.grpc.GrpcCatalogServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A real catalog server on loopback, and the CatalogSource that names it. Each package has one channel, {@code stable}. */
public final class TestCatalog {
    private final Tenant tenant;
    private final ObjectKey key;
    private GrpcCatalogServer server;
    private Catalog content;

    public TestCatalog(Tenant tenant, String namespace, String name) {
        this.tenant = tenant;
        this.key = new ObjectKey(namespace, name);
        tenant.afterwards(() -> {
            stop();
            ManagerExtension.kube().delete(CatalogSource.TYPE, key);
        });
    }

    /** The CatalogSource {@code catalog} in the tenant's namespace. */
    public static TestCatalog of(Tenant tenant, TestBundle... bundles) {
        return new TestCatalog(tenant, tenant.namespace(), "catalog").publish(bundles);
    }

    public TestCatalog publish(TestBundle... bundles) {
        return publish(content(bundles));
    }

    /** Serves new content, and waits until the manager has read it. */
    public TestCatalog publish(Catalog next) {
        GrpcCatalogServer earlier = server;
        content = next;
        server = GrpcCatalogServer.start(next, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        register();
        if (earlier != null) {
            earlier.close();
        }
        return this;
    }

    /** Applies the CatalogSource, and waits until it is ready. */
    public void register() {
        tenant.apply(CatalogSource.TYPE
                .newObject(key.namespace(), key.name())
                .set("spec", Json.object().put("sourceType", "grpc").put("address", server.address())));
        await().untilAsserted(() -> assertThat(ManagerExtension.kube()
                        .get(CatalogSource.TYPE, key)
                        .orElseThrow()
                        .json()
                        .path("status")
                        .toString())
                .contains(server.address(), "READY"));
    }

    public void stop() {
        server.close();
    }

    /** Serves other content at the same address, as a restarted server would. */
    public void restartWith(TestBundle... bundles) {
        int port = server.port();
        stop();
        content = content(bundles);
        server = GrpcCatalogServer.start(content, new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** Subscribes the catalog's tenant, under the package's name. */
    public void subscribe(TestBundle bundle) {
        subscribe(tenant, bundle, "{}");
    }

    /** {@code spec} is YAML for further fields. */
    public void subscribe(Tenant subscriber, TestBundle bundle, String spec) {
        subscribe(subscriber, key, bundle.packageName(), spec);
    }

    public static void subscribe(Tenant subscriber, ObjectKey catalog, String packageName, String spec) {
        ObjectNode fields = Json.object()
                .put("name", packageName)
                .put("channel", "stable")
                .put("source", catalog.name())
                .put("sourceNamespace", catalog.namespace());
        subscriber.apply(Subscription.TYPE
                .newObject(subscriber.namespace(), packageName)
                .set("spec", fields.setAll(Yaml.object(spec))));
    }

    public static Catalog content(TestBundle... bundles) {
        return Catalog.of(Stream.of(bundles).collect(Collectors.groupingBy(TestBundle::packageName)).values().stream()
                .map(TestCatalog::catalogPackage)
                .toList());
    }

    private static CatalogPackage catalogPackage(List<TestBundle> releases) {
        Map<String, Bundle> bundles = new HashMap<>();
        List<Channel.Entry> entries = new ArrayList<>();
        for (TestBundle release : releases) {
            BundleManifests manifests = release.manifests();
            CsvSpec spec = manifests.csv().spec();
            entries.add(new Channel.Entry(
                    release.name(),
                    spec.replaces(),
                    spec.skips(),
                    manifests.csv().annotation("olm.skipRange").orElse("")));
            bundles.put(
                    release.name(),
                    new Bundle(
                            release.name(),
                            release.packageName(),
                            Version.parse(release.version()),
                            "",
                            release.properties(),
                            null,
                            "",
                            () -> new Bundle.Details(manifests.objects(), null, List.of())));
        }
        return new CatalogPackage(
                releases.get(0).packageName(),
                "stable",
                new TreeMap<>(Map.of("stable", new Channel("stable", entries, ""))),
                bundles,
                "",
                () -> CatalogPackage.Display.NONE);
    }
}
