package dev.jolm.catalog.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.memory.ParseMemoryScope;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the objects that a registry+v1 bundle installs. */
public final class BundleManifestReader {
    private static final Pattern MANIFEST_NAME = Pattern.compile("(?i).*\\.(ya?ml|json)");
    private static final Pattern PROSE_NAME = Pattern.compile("(?i).*\\.(md|adoc|rst|html)");
    private static final Pattern KIND_FIELD = Pattern.compile("(?m)^kind *:|\"kind\" *:");
    private static final Pattern CSV_KIND = Pattern.compile("kind[\"']?\\s*:\\s*[\"']?ClusterServiceVersion");
    private static final int SNIFFED_BYTES = 1 << 20;
    private static final int SNIFFED_CSV_BYTES = 16 << 20;

    private BundleManifestReader() {}

    /**
     * Reads all manifest files, in order of file name.
     *
     * @param displayName the name of {@code bundleRoot} in messages
     * @throws InputException if a manifest cannot be parsed, or there is not exactly one CSV
     */
    public static BundleManifests read(Path bundleRoot, String displayName) {
        var root = new PathWithDisplayName(bundleRoot, displayName);
        try (ParseMemoryScope scope = ParseMemoryScope.join()) {
            return manifests(read(root, BundleMetadataDirectory.manifestsDirectory(root)), displayName);
        }
    }

    static List<DocumentField> read(PathWithDisplayName root, String directoryName) {
        PathWithDisplayName directory = root.resolve(directoryName);
        if (!directory.isDirectory()) {
            throw new InputException(
                    root.location(),
                    "has no directory " + directoryName,
                    "a bundle's ClusterServiceVersion must be there");
        }
        return inFiles(directory.confinedTo(root).visibleFiles(), root).stream()
                .filter(BundleManifestReader::isManifest)
                .toList();
    }

    /** The documents of several files of the bundle at {@code root}. */
    static List<DocumentField> inFiles(List<PathWithDisplayName> files, PathWithDisplayName root) {
        var budget = new ParseMemoryLimiter("a bundle");
        return files.stream()
                .flatMap(file -> inFile(file.confinedTo(root), budget).stream())
                .toList();
    }

    /** The documents in a file, with lists flattened; empty if the file is clearly not a manifest, such as a README. */
    public static List<DocumentField> inFile(PathWithDisplayName file) {
        return inFile(file, new ParseMemoryLimiter("a file"));
    }

    private static List<DocumentField> inFile(PathWithDisplayName file, ParseMemoryLimiter budget) {
        if (!file.isFile() || PROSE_NAME.matcher(file.fileName()).matches()) {
            return List.of();
        }
        try {
            return Yaml.read(file.path(), file.name(), budget).stream()
                    .map(DocumentField::of)
                    .flatMap(BundleManifestReader::flatten)
                    .toList();
        } catch (InputException e) {
            if (MANIFEST_NAME.matcher(file.fileName()).matches()
                    || KIND_FIELD.matcher(file.peek(SNIFFED_BYTES)).find()) {
                throw e;
            }
            return List.of();
        }
    }

    /** The kind of a manifest; empty for any other document. */
    public static String kind(DocumentField document) {
        return Json.text(document.json().path("kind"));
    }

    /** Tool configuration such as a kustomization also has a kind, but is never installed. */
    public static boolean isManifest(DocumentField document) {
        return !kind(document).isEmpty()
                && !Json.text(document.json().path("apiVersion")).startsWith("kustomize.config.k8s.io/");
    }

    /** Checks, without parsing, whether a file may contain a CSV. */
    public static boolean mentionsCsv(PathWithDisplayName file) {
        return CSV_KIND.matcher(file.peek(SNIFFED_CSV_BYTES)).find();
    }

    public static boolean isCsv(DocumentField document) {
        return kind(document).equals(ClusterServiceVersion.TYPE.kind());
    }

    /**
     * Builds a bundle's manifests from its documents.
     *
     * @param bundle the bundle's name in messages
     * @throws InputException unless there is exactly one well-formed CSV
     */
    public static BundleManifests manifests(List<DocumentField> documents, String bundle) {
        documents.stream().filter(BundleManifestReader::isCsv).forEach(BundleManifestReader::keepVersionsAsStrings);
        return BundleManifests.of(
                documents.stream().map(BundleManifestReader::withFileName).toList(), bundle);
    }

    /** A manifest that uses a removed API is rejected much later, and that error should still name the file. */
    private static ObjectNode withFileName(DocumentField document) {
        var object = new KubeObject((ObjectNode) document.json());
        String file = document.location().file().replaceFirst("(?s).*/", "");
        if (RemovedApi.of(object.gvk()).isEmpty()
                || !MANIFEST_NAME.matcher(file).matches()
                || !object.metadata().isObject()) {
            return object.json();
        }
        ObjectNode named = object.json().deepCopy();
        ObjectNode metadata = named.withObjectProperty("metadata");
        ObjectNode annotations =
                metadata.get("annotations") instanceof ObjectNode given ? given : metadata.putObject("annotations");
        annotations.put(RemovedApi.FILE, file);
        return named;
    }

    /** YAML reads an unquoted {@code 1.20} as the number 1.2. */
    private static void keepVersionsAsStrings(DocumentField csv) {
        DocumentField spec = csv.get("spec");
        for (String name : List.of("version", "minKubeVersion", "release")) {
            if (spec.json().path(name).isNumber()) {
                ((ObjectNode) spec.json()).put(name, spec.get(name).rawText());
            }
        }
        for (String name : List.of("labels", "annotations")) {
            if (csv.json().path("metadata").path(name) instanceof ObjectNode entries) {
                DocumentField given = csv.get("metadata").get(name);
                given.keys().stream()
                        .filter(key -> entries.get(key).isNumber())
                        .forEach(key -> entries.set(
                                key,
                                BundleProperty.keepingDigits(
                                        key, entries.get(key), given.get(key).rawText())));
            }
        }
    }

    /** The items of a List, or the document itself if it is not one. */
    public static Stream<DocumentField> flatten(DocumentField document) {
        boolean isList = kind(document).equals("List")
                || (kind(document).endsWith("List")
                        && document.json().path("items").isArray());
        return isList
                ? document.get("items").items().stream().flatMap(BundleManifestReader::flatten)
                : Stream.of(document);
    }
}
