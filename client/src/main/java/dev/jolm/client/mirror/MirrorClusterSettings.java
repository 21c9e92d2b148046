package dev.jolm.client.mirror;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectNames;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.registry.oci.ImageReference;
import java.util.List;
import java.util.stream.Stream;

/**
 * What makes a cluster use a mirror.
 *
 * @param registryMirrors the values of the manager's {@code --registry-mirror}
 * @param imageRewrites the values of its {@code --rewrite-image}
 */
public record MirrorClusterSettings(
        ObjectNode catalogSource, List<String> registryMirrors, List<String> imageRewrites) {

    public static ObjectNode catalogSource(String namespace, String name, ImageReference image) {
        ObjectNode source = Json.object()
                .put("apiVersion", CatalogSource.TYPE.gvk().apiVersion())
                .put("kind", CatalogSource.TYPE.kind());
        source.putObject("metadata").put("name", name).put("namespace", namespace);
        source.putObject("spec")
                .put("sourceType", "grpc")
                .put("image", image.toString())
                .putObject("updateStrategy")
                .putObject("registryPoll")
                .put("interval", "10m");
        return source;
    }

    /** The last part of its repository. */
    public static String nameFor(ImageReference catalog) {
        String last = catalog.repository().substring(catalog.repository().lastIndexOf('/') + 1);
        return ObjectNames.valid(last.replaceAll("[._]+", "-"));
    }

    public List<String> flags() {
        return Stream.concat(
                        registryMirrors.stream().map(rule -> "--registry-mirror=" + rule),
                        imageRewrites.stream().map(rule -> "--rewrite-image=" + rule))
                .toList();
    }
}
