package dev.jolm.cli.change;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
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
import java.util.function.Consumer;

/** A catalog of one package, in the namespace of that name, whose content a test replaces. */
public final class MutableTestCatalog implements AutoCloseable {
    private final SandboxProcess box;
    private final String name;
    private final List<GrpcCatalogServer> servers = new ArrayList<>();

    public MutableTestCatalog(SandboxProcess box, String name) {
        this.box = box;
        this.name = name;
        box.kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", name));
    }

    /** Serves releases 1.0.0, 2.0.0 and so on, and waits until the manager has read them. */
    @SafeVarargs
    final void publish(Consumer<Bundles.Draft>... releases) {
        publish(name, List.of(releases));
    }

    /** Serves one plain release of a package that is not named after the namespace. */
    public void publishOne(String packageName) {
        publish(packageName, List.of(Bundles.Draft::plain));
    }

    private void publish(String packageName, List<Consumer<Bundles.Draft>> releases) {
        Map<String, Bundle> bundles = new HashMap<>();
        List<Channel.Entry> entries = new ArrayList<>();
        for (int major = 1; major <= releases.size(); major++) {
            var draft = new Bundles.Draft(packageName, major);
            releases.get(major - 1).accept(draft);
            if (draft.pruned) {
                continue;
            }
            BundleManifests manifests = draft.manifests();
            ClusterServiceVersion csv = manifests.csv();
            entries.add(new Channel.Entry(csv.name(), csv.spec().replaces(), List.of(), ""));
            bundles.put(
                    csv.name(),
                    new Bundle(
                            csv.name(),
                            packageName,
                            Version.parse(csv.spec().version()),
                            "",
                            List.of(BundleProperty.ofPackage(
                                    packageName, csv.spec().version())),
                            null,
                            "",
                            () -> new Bundle.Details(manifests.objects(), null, List.of())));
        }
        var offered = new CatalogPackage(
                packageName,
                "stable",
                new TreeMap<>(Map.of("stable", new Channel("stable", entries, ""))),
                bundles,
                "",
                () -> CatalogPackage.Display.NONE);
        var server = GrpcCatalogServer.start(
                Catalog.of(List.of(offered)), new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        servers.add(server);
        ObjectNode source = CatalogSource.TYPE.newObject(name, name);
        source.putObject("spec").put("sourceType", "grpc").put("address", server.address());
        box.kube.apply(CatalogSource.TYPE, source);
        box.awaitThat(() -> {
            String status = box.kube
                    .get(CatalogSource.TYPE, new ObjectKey(name, name))
                    .orElseThrow()
                    .json()
                    .path("status")
                    .toString();
            return status.contains(server.address())
                    && status.contains("READY")
                    && box.run("show " + packageName + " -n " + name).exit() == 0;
        });
    }

    @Override
    public void close() {
        box.kube.delete(CatalogSource.TYPE, new ObjectKey(name, name));
        servers.forEach(GrpcCatalogServer::close);
    }
}
