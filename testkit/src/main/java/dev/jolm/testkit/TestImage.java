package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An image or an index, ready for {@link LocalRegistry#push}.
 *
 * @param blobs config and layers, by digest
 * @param children the images of an index
 */
public record TestImage(String mediaType, String manifest, Map<String, byte[]> blobs, List<TestImage> children) {
    public static final Map<String, String> CATALOG_LABELS =
            Map.of("operators.operatorframework.io.index.configs.v1", "/configs");

    private static final Map<String, String> DOCKER_TYPES = Map.of(
            "oci.image.manifest.v1", "docker.distribution.manifest.v2",
            "oci.image.index.v1", "docker.distribution.manifest.list.v2",
            "oci.image.config.v1", "docker.container.image.v1",
            "oci.image.layer.v1.tar+gzip", "docker.image.rootfs.diff.tar.gzip");

    /** A catalog image built from a file-based catalog directory. */
    public static TestImage catalog(Path directory) {
        return of(CATALOG_LABELS, new TestImageLayerBuilder().copy("configs", directory));
    }

    /** A catalog image of one file with this YAML or JSON. */
    public static TestImage catalog(String content) {
        return of(CATALOG_LABELS, new TestImageLayerBuilder().file("configs/catalog.yaml", content));
    }

    /** A bundle image built from a directory with {@code manifests} and {@code metadata}. */
    public static TestImage bundle(Path directory) {
        return of(Map.of(), new TestImageLayerBuilder().copy("", directory));
    }

    /** A bundle image with these manifests and no metadata, which is all that an install reads. */
    public static TestImage bundle(List<? extends JsonNode> manifests) {
        return of(
                Map.of(),
                new TestImageLayerBuilder()
                        .file(
                                "manifests/all.yaml",
                                manifests.stream().map(JsonNode::toString).collect(joining("\n"))));
    }

    /** The layers are given lowest first. */
    public static TestImage of(Map<String, String> labels, TestImageLayerBuilder... layers) {
        String type = "application/vnd.oci.image.manifest.v1+json";
        Map<String, byte[]> blobs = new LinkedHashMap<>();
        ObjectNode manifest = Json.object().put("schemaVersion", 2).put("mediaType", type);
        ObjectNode config = Json.object().put("os", "linux").put("architecture", "amd64");
        config.putObject("config").set("Labels", Json.tree(new TreeMap<>(labels)));
        ArrayNode unpacked = config.putObject("rootfs").put("type", "layers").putArray("diff_ids");
        ArrayNode stored = manifest.putArray("layers");
        for (TestImageLayerBuilder layer : layers) {
            byte[] content = layer.bytes();
            blobs.put(digest(content), content);
            stored.add(describe(layer.mediaType(), content));
            unpacked.add(digest(layer.tar()));
        }
        byte[] configBytes = config.toString().getBytes(UTF_8);
        blobs.put(digest(configBytes), configBytes);
        manifest.set("config", describe("application/vnd.oci.image.config.v1+json", configBytes));
        return new TestImage(type, manifest.toString(), blobs, List.of());
    }

    /** An index of images by {@code OS/ARCHITECTURE}, in the order of those names. */
    public static TestImage index(Map<String, TestImage> byPlatform) {
        String type = "application/vnd.oci.image.index.v1+json";
        ObjectNode index = Json.object().put("schemaVersion", 2).put("mediaType", type);
        new TreeMap<>(byPlatform).forEach((platform, image) -> {
            ObjectNode entry = describe(image.mediaType, image.manifest.getBytes(UTF_8));
            int slash = platform.indexOf('/');
            entry.putObject("platform")
                    .put("os", platform.substring(0, slash))
                    .put("architecture", platform.substring(slash + 1));
            index.withArrayProperty("manifests").add(entry);
        });
        return new TestImage(type, index.toString(), Map.of(), List.copyOf(byPlatform.values()));
    }

    /** The same with Docker's media types. The images of an index must have them already. */
    public TestImage asDocker() {
        return new TestImage(dockerTypes(mediaType), dockerTypes(manifest), blobs, children);
    }

    public String digest() {
        return digest(manifest.getBytes(UTF_8));
    }

    private static String dockerTypes(String text) {
        String changed = text;
        for (Map.Entry<String, String> type : DOCKER_TYPES.entrySet()) {
            changed = changed.replace(type.getKey(), type.getValue());
        }
        return changed;
    }

    private static ObjectNode describe(String mediaType, byte[] content) {
        return Json.object()
                .put("mediaType", mediaType)
                .put("digest", digest(content))
                .put("size", content.length);
    }

    private static String digest(byte[] content) {
        return "sha256:" + Hashes.sha256(content);
    }
}
