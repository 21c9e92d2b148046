package dev.jolm.catalog.bundle;

import dev.jolm.api.InputException;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A bundle's {@code metadata} directory. Files are recognized by their top-level keys, not by their names. */
public final class BundleMetadataDirectory {
    private static final String PREFIX = "operators.operatorframework.io.bundle.";
    private static final Pattern PLAIN_PACKAGE_LINE =
            Pattern.compile("(?m)^ +" + Pattern.quote(PREFIX + "package.v1") + ": +([\"']?)([a-z0-9-]+)\\1 *$");
    private static final Pattern KNOWN_KEY = Pattern.compile("(?i)annotations|dependencies|properties");
    private static final int PEEKED_BYTES = 64 << 10;
    private static final String MEDIA_TYPE = "registry+v1";
    private static final String MANIFESTS = "manifests";

    private final DocumentField annotations;
    private final List<DocumentField> documents;

    private BundleMetadataDirectory(DocumentField annotations, List<DocumentField> documents) {
        this.annotations = annotations;
        this.documents = documents;
    }

    /**
     * Reads the metadata of the bundle at {@code root}.
     *
     * @throws InputException if a file cannot be parsed, or none has the annotations
     */
    public static BundleMetadataDirectory read(PathWithDisplayName root) {
        PathWithDisplayName directory = root.resolve("metadata");
        List<PathWithDisplayName> files =
                directory.isDirectory() ? directory.confinedTo(root).visibleFiles() : List.of();
        List<DocumentField> documents = BundleManifestReader.inFiles(files, root);
        DocumentField annotations = first(documents, "annotations")
                .orElseThrow(() -> new InputException(
                        root.location(),
                        "has no metadata/annotations.yaml with an annotations object",
                        "add one that sets " + PREFIX + "package.v1"));
        return new BundleMetadataDirectory(annotations, documents);
    }

    /**
     * Finds the package name without parsing YAML if it is written in the usual way. A tree can have thousands of
     * bundles.
     */
    public static Optional<String> peekPackageName(PathWithDisplayName root) {
        String text = root.resolve("metadata/annotations.yaml").peek(PEEKED_BYTES);
        List<String> names = PLAIN_PACKAGE_LINE
                .matcher(text)
                .results()
                .map(line -> line.group(2))
                .toList();
        try {
            return Optional.of(names.size() == 1 ? names.get(0) : read(root).packageName());
        } catch (InputException broken) {
            return Optional.empty();
        }
    }

    /** Reads only the annotations, because an install needs no other metadata. */
    static String manifestsDirectory(PathWithDisplayName root) {
        PathWithDisplayName file = root.resolve("metadata/annotations.yaml");
        List<DocumentField> documents = file.isFile() ? BundleManifestReader.inFile(file.confinedTo(root)) : List.of();
        return first(documents, "annotations")
                .map(annotations -> new BundleMetadataDirectory(annotations, documents).manifestsDirectoryIn(root))
                .orElse(MANIFESTS);
    }

    /** Published bundles often give the directory's name at build time, so a name that does not exist is ignored. */
    String manifestsDirectoryIn(PathWithDisplayName root) {
        DocumentField mediaType = annotation("mediatype.v1");
        if (!mediaType.text().isEmpty() && !mediaType.text().equals(MEDIA_TYPE)) {
            throw mediaType.error("is " + mediaType.text() + ", but only " + MEDIA_TYPE + " bundles can be installed");
        }
        String named = trimSlashes(annotation("manifests.v1").text());
        boolean usable = named.matches("[\\w./-]+")
                && !named.contains("..")
                && root.resolve(named).isDirectory();
        return usable ? named : MANIFESTS;
    }

    /** A directory as an annotation names it, without leading and trailing slashes. */
    public static String trimSlashes(String directory) {
        // Without the lookbehind, a long run of slashes takes quadratic time.
        return directory.replaceAll("^/++|(?<!/)/++$", "");
    }

    /** All annotations, exactly as written. */
    public Map<String, String> annotations() {
        Map<String, String> all = new LinkedHashMap<>();
        annotations.keys().forEach(key -> all.put(key, annotations.get(key).rawText()));
        return all;
    }

    public String packageName() {
        DocumentField name = annotation("package.v1");
        if (name.rawText().isBlank()) {
            throw name.error("is missing or empty", "set it to the name of the package");
        }
        return name.rawText().strip();
    }

    List<String> channels() {
        return Arrays.stream(annotation("channels.v1").rawText().split(",", -1))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    String defaultChannel() {
        return annotation("channel.default.v1").rawText().strip();
    }

    /** The items of {@code dependencies} or {@code properties}. */
    public List<DocumentField> list(String key) {
        for (DocumentField document : documents) {
            if (document.location().file().matches(".*/" + key + "\\.ya?ml")
                    && document.keys().stream().noneMatch(KNOWN_KEY.asMatchPredicate())) {
                throw document.error("must be an object with a list named " + key, "check that key's spelling");
            }
        }
        return first(documents, key).map(DocumentField::items).orElse(List.of());
    }

    /** The annotations object, with its source location. */
    public DocumentField annotationsField() {
        return annotations;
    }

    /** The annotation whose key ends in {@code suffix}, such as {@code channels.v1}. */
    public DocumentField annotation(String suffix) {
        return annotations.get(PREFIX + suffix);
    }

    private static Optional<DocumentField> first(List<DocumentField> documents, String key) {
        return documents.stream()
                .filter(document -> document.has(key))
                .findFirst()
                .map(document -> document.get(key));
    }
}
