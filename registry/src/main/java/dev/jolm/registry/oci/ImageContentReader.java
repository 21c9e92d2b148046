package dev.jolm.registry.oci;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.files.PathWithDisplayName;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Finds catalogs and bundles in images. Each method unpacks one to a directory and reads it there. */
final class ImageContentReader {
    static final String CONFIGS_LABEL = "operators.operatorframework.io.index.configs.v1";
    static final String MANIFESTS_LABEL = "operators.operatorframework.io.bundle.manifests.v1";
    static final String MANIFESTS = "manifests";
    static final String METADATA = "metadata";

    static final String NO_BUNDLE = "it has no directory /manifests, so it is not a bundle; check the image's name";

    private static final String DATABASE_LABEL = "operators.operatorframework.io.index.database.v1";

    private ImageContentReader() {}

    static boolean isCatalog(Map<String, String> labels) {
        return labels.containsKey(CONFIGS_LABEL) || labels.containsKey(DATABASE_LABEL);
    }

    static boolean needsServer(Map<String, String> labels) {
        return labels.getOrDefault(CONFIGS_LABEL, "").isEmpty() && !labels.containsKey(MANIFESTS_LABEL);
    }

    /** @param otherwise the directory to use if no label names one; may be empty */
    static <T> T catalog(CachedImage image, String otherwise, Path root, Function<PathWithDisplayName, T> reader)
            throws IOException {
        Map<String, String> labels = image.labels();
        String labelled = labels.getOrDefault(CONFIGS_LABEL, "");
        String directory = labelled.isEmpty() ? otherwise : labelled;
        if (directory.isEmpty()) {
            throw noCatalog(image, labels);
        }
        ImageExtractor imageExtractor = image.extract(List.of(directory), ImageSizeLimits.CATALOG);
        if (!imageExtractor.hasDirectory(directory)) {
            throw new NoCatalogException(
                    image.pinned() + " has no directory " + UntrustedTextFormatter.oneLine(directory) + "; fix "
                            + (labelled.isEmpty() ? "extractContent.catalogDir" : "its label " + CONFIGS_LABEL));
        }
        imageExtractor.export(directory, root);
        return read(
                imageExtractor,
                new PathWithDisplayName(root, "/" + String.join("/", ImageFileTree.path(directory))),
                reader);
    }

    static <T> T bundle(CachedImage image, Path target, Function<PathWithDisplayName, T> reader) throws IOException {
        boolean isCatalog = isCatalog(image.labels());
        ImageExtractor imageExtractor = image.extract(List.of(MANIFESTS, METADATA), ImageSizeLimits.BUNDLE);
        var root = new PathWithDisplayName(Files.createDirectories(target), "bundle");
        imageExtractor.export(METADATA, root.path().resolve(METADATA));
        String directory = namedManifestsDirectory(root)
                .filter(imageExtractor::hasDirectory)
                .orElse(MANIFESTS);
        if (!imageExtractor.hasDirectory(directory)) {
            throw new RegistryException(isCatalog ? "it is a catalog, not a bundle; use a bundle image" : NO_BUNDLE);
        }
        imageExtractor.export(directory, root.path().resolve(directory));
        return read(imageExtractor, root, reader);
    }

    /** The directory that the bundle's annotations name, if it is a simple relative path. */
    static Optional<String> namedManifestsDirectory(PathWithDisplayName root) {
        try {
            return Optional.ofNullable(
                            BundleMetadataDirectory.read(root).annotations().get(MANIFESTS_LABEL))
                    .map(BundleMetadataDirectory::trimSlashes)
                    .filter(named -> named.matches("[\\w./-]+") && !named.contains(".."));
        } catch (InputException leftToTheReader) {
            return Optional.empty();
        }
    }

    private static <T> T read(
            ImageExtractor imageExtractor, PathWithDisplayName root, Function<PathWithDisplayName, T> reader)
            throws IOException {
        T result;
        try {
            result = reader.apply(root);
        } catch (InputException e) {
            requireIntact(imageExtractor);
            throw e;
        }
        requireIntact(imageExtractor);
        return result;
    }

    private static void requireIntact(ImageExtractor imageExtractor) throws IOException {
        if (!imageExtractor.isIntact()) {
            throw new NoSuchFileException("files were deleted while they were being read");
        }
    }

    private static NoCatalogException noCatalog(CachedImage image, Map<String, String> labels) {
        if (labels.containsKey(DATABASE_LABEL)) {
            return new NoCatalogException(image.pinned() + " is an SQLite index, which only its own server can read;"
                    + " convert it with opm migrate, or run it and use its address");
        }
        return new NoCatalogException(
                labels.containsKey(MANIFESTS_LABEL)
                        ? image.pinned() + " is a bundle, not a catalog; build a catalog from it with jolm catalog push"
                        : image.pinned() + " contains no catalog: it does not have the label " + CONFIGS_LABEL
                                + "; add the label, or set the directory in spec.grpcPodConfig.extractContent.catalogDir");
    }
}
