package dev.jolm.catalog;

import dev.jolm.api.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** Writes small bundles, and describes catalogs in few words. */
public final class Fixtures {
    private Fixtures() {}

    public static Path write(Path file, String content) {
        try {
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A CSV named {@code v<version>}; each of {@code spec} is a line of its spec. */
    public static String csv(String version, String... spec) {
        return """
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata:
                  name: v%s
                spec:
                  version: %s
                """.formatted(version, version) + String.join("\n", spec).indent(2);
    }

    public static String crd(String kind) {
        return """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %1$ss.example.com}
                spec:
                  group: example.com
                  names: {kind: %2$s, plural: %1$ss}
                  versions: [{name: v1}, {name: v2, served: false}]
                """.formatted(kind.toLowerCase(Locale.ROOT), kind);
    }

    /** The line of a CSV's spec that owns or requires the CRD of {@link #crd}. */
    public static String crdLine(String side, String kind) {
        return "customresourcedefinitions: {%s: [{name: %ss.example.com, kind: %s, version: v1}]}"
                .formatted(side, kind.toLowerCase(Locale.ROOT), kind);
    }

    /** Writes {@code tree/packageName/version}, in the channel stable. */
    public static Path bundle(Path tree, String packageName, String version, String... spec) {
        Path root = tree.resolve(packageName).resolve(version);
        write(root.resolve("manifests/csv.yaml"), csv(version, spec));
        return channels(root, "stable", "");
    }

    public static Path channels(Path bundle, String channels, String defaultChannel) {
        write(bundle.resolve("metadata/annotations.yaml"), """
                annotations:
                  operators.operatorframework.io.bundle.package.v1: %s
                  operators.operatorframework.io.bundle.channels.v1: %s
                  operators.operatorframework.io.bundle.channel.default.v1: %s
                """.formatted(
                        bundle.getParent().getFileName(), channels, defaultChannel));
        return bundle;
    }

    /** Each entry as {@code name<replaces[skips]}. */
    public static List<String> edges(CatalogLoadResult loaded, String packageName, String channel) {
        return loaded.catalog().find(packageName).orElseThrow().channel(channel).orElseThrow().entries().stream()
                .map(entry -> entry.name()
                        + (entry.replaces().isEmpty() ? "" : "<" + entry.replaces())
                        + (entry.skips().isEmpty() ? "" : entry.skips()))
                .toList();
    }

    public static List<String> properties(Bundle bundle) {
        return bundle.properties().stream()
                .map(property ->
                        property.type() + " " + Json.canonical(property.value()).replace("\"", ""))
                .toList();
    }
}
