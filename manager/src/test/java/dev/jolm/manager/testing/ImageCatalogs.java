package dev.jolm.manager.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Channel;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Publishes catalogs as images, and makes and watches their CatalogSources. */
public final class ImageCatalogs {
    private ImageCatalogs() {}

    public static void awaitStatus(Tenant tenant, String name, String... fragments) {
        tenant.eventually(
                CatalogSource.TYPE,
                name,
                source -> assertThat(source.json().path("status").toString()).contains(fragments));
    }

    public static void source(Tenant tenant, String name, String spec) {
        tenant.apply(CatalogSource.TYPE
                .newObject(tenant.namespace(), name)
                .set("spec", Yaml.object(spec).put("sourceType", "grpc")));
    }

    public static void subscribe(Tenant tenant, TestBundle bundle, String sourceSpec) {
        source(tenant.ownNamespaceGroup(), "catalog", sourceSpec);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), bundle.packageName(), "{}");
    }

    /** Pushes the releases and their catalog, and returns the catalog's tag. */
    public static String publish(LocalRegistry target, Tenant tenant, TestBundle... releases) {
        target.push(
                tenant.namespace() + ":latest",
                TestImage.catalog(catalog(
                        release -> target.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(release.manifests().objects())),
                        releases)));
        return target.address() + "/" + tenant.namespace() + ":latest";
    }

    public static String catalog(Function<TestBundle, String> images, TestBundle... releases) {
        String name = releases[0].packageName();
        Channel channel = TestCatalog.content(releases)
                .find(name)
                .orElseThrow()
                .channel("stable")
                .orElseThrow();
        List<Object> blobs = new ArrayList<>(List.of(
                Map.of("schema", "olm.package", "name", name, "defaultChannel", "stable"),
                Map.of("schema", "olm.channel", "package", name, "name", "stable", "entries", channel.entries())));
        Stream.of(releases)
                .forEach(release -> blobs.add(Map.of(
                        "schema",
                        "olm.bundle",
                        "package",
                        name,
                        "name",
                        release.name(),
                        "image",
                        images.apply(release),
                        "properties",
                        release.properties())));
        return blobs.stream().map(blob -> Json.canonical(Json.tree(blob))).collect(joining("\n"));
    }
}
