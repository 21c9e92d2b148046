package dev.jolm.cli.mirror;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A catalog in a real registry, under a path of its own. Each release has a bundle by digest, an operator for two
 * platforms by digest, and a Docker-format operand by tag. The catalog lists no related images.
 */
final class PublishedCatalog {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    final String path = "t" + UUID.randomUUID().toString().substring(0, 8);

    /** Every image that the catalog needs, by its full name. */
    final Map<String, TestImage> images = new TreeMap<>();

    /** In every operator image. It is too large to arrive in one read. */
    final TestImageLayerBuilder base = randomLayer(300_000);

    private final LocalRegistry registry;
    private final String address;
    private final Map<String, SortedMap<String, String>> bundles = new TreeMap<>();
    private TestImage catalog;

    /** @param address where the catalog says that the registry is */
    PublishedCatalog(LocalRegistry registry, String address) {
        this.registry = registry;
        this.address = address;
    }

    static TestImageLayerBuilder randomLayer(int bytes) {
        byte[] content = new byte[bytes];
        new SplittableRandom().nextBytes(content);
        return new TestImageLayerBuilder().file("data", content).compressed(TestImageLayerBuilder.Compression.NONE);
    }

    static String digest(TestImageLayerBuilder layer) {
        return "sha256:" + Hashes.sha256(layer.bytes());
    }

    /** Publishes a release and the catalog with it. Its operator is given these arguments. */
    PublishedCatalog release(String name, String version, String... arguments) {
        TestImage operator = TestImage.index(Map.of(
                "linux/amd64", TestImage.of(Map.of(), base, randomLayer(100)),
                "linux/arm64", TestImage.of(Map.of(), base, randomLayer(100))));
        ObjectNode csv = Yaml.object("""
                kind: ClusterServiceVersion
                metadata: {name: %s.v%s}
                spec:
                  version: %2$s
                  relatedImages: [{name: operand, image: '%s'}]
                  install: {spec: {deployments: [{spec: {template: {spec: {containers: [{image: '%s', args: %s}]}}}}]}}
                """.formatted(
                        name,
                        version,
                        tagged(
                                name + "-operand:" + version,
                                TestImage.of(Map.of(), randomLayer(100)).asDocker()),
                        pinned(name + ":" + version, operator),
                        Json.tree(List.of(arguments))));
        bundles.computeIfAbsent(name, unused -> new TreeMap<>())
                .put(version, pinned(name + "-bundle:" + version, TestImage.bundle(List.of(csv))));
        catalog = TestImage.catalog(bundles.keySet().stream().map(this::blobs).collect(joining()));
        registry.push(path + "/catalog:v1", catalog);
        return this;
    }

    String name(String repository) {
        return address + "/" + path + "/" + repository;
    }

    String catalog() {
        return name("catalog:v1");
    }

    TestImage catalogImage() {
        return catalog;
    }

    String bundle(String name, String version) {
        return bundles.get(name).get(version);
    }

    String tagged(String name, TestImage image) {
        registry.push(path + "/" + name, image);
        images.put(name(name), image);
        return name(name);
    }

    /** An image's name below a mirror. */
    static String at(String mirror, String image) {
        return mirror + "/" + image.replaceFirst(":", "_");
    }

    /** Reads every image back with a client that shares no code with jolm's. */
    void assertMirroredAt(String mirror) {
        images.forEach((name, image) -> assertHolds(at(mirror, name), image));
    }

    static void assertHolds(String name, TestImage image) {
        HttpResponse<byte[]> manifest = get(name, "manifests");
        assertThat(new String(manifest.body(), UTF_8)).as(name).isEqualTo(image.manifest());
        assertThat(manifest.headers().firstValue("Content-Type")).hasValue(image.mediaType());
        String repository = ImageReference.parse(name).name();
        image.children().forEach(child -> assertHolds(repository + "@" + child.digest(), child));
        image.blobs()
                .forEach((digest, content) -> assertThat(Arrays.equals(
                                get(repository + "@" + digest, "blobs").body(), content))
                        .as(digest)
                        .isTrue());
    }

    static boolean exists(String name) {
        return get(name, "manifests").statusCode() == 200;
    }

    static JsonNode manifest(String name) {
        return Json.parse(new String(get(name, "manifests").body(), UTF_8));
    }

    private static HttpResponse<byte[]> get(String name, String kind) {
        ImageReference image = ImageReference.parse(name);
        URI uri = URI.create("http://%s/v2/%s/%s/%s"
                .formatted(
                        image.registry(), image.repository(), kind, image.isPinned() ? image.digest() : image.tag()));
        HttpRequest request = HttpRequest.newBuilder(uri)
                .header(
                        "Accept",
                        "application/vnd.oci.image.manifest.v1+json, application/vnd.oci.image.index.v1+json,"
                                + " application/vnd.docker.distribution.manifest.v2+json")
                .build();
        return HTTP.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    }

    private String pinned(String name, TestImage image) {
        String pinned = registry.push(path + "/" + name, image).replace(registry.address(), address);
        images.put(pinned, image);
        return pinned;
    }

    private String blobs(String name) {
        var text = new StringBuilder("---\n{schema: olm.package, name: %s, defaultChannel: stable}\n".formatted(name));
        var entries = new StringJoiner(", ");
        String replaces = "";
        for (Map.Entry<String, String> release : bundles.get(name).entrySet()) {
            String csv = name + ".v" + release.getKey();
            entries.add("{name: %s, replaces: '%s'}".formatted(csv, replaces));
            replaces = csv;
            text.append("""
                    ---
                    {schema: olm.bundle, package: %s, name: %s, image: '%s',
                     properties: [{type: olm.package, value: {packageName: %1$s, version: %s}}]}
                    """.formatted(name, csv, release.getValue(), release.getKey()));
        }
        return text + "---\n{schema: olm.channel, package: %s, name: stable, entries: [%s]}\n".formatted(name, entries);
    }
}
