package dev.jolm.registry.oci;

import dev.jolm.catalog.bundle.BundleManifestReader;
import dev.jolm.catalog.bundle.BundleMetadataDirectory;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * What goes into an image.
 *
 * @param files each file on disk, by its path in the image
 */
public record ImageBuildInput(SortedMap<String, String> labels, SortedMap<String, Path> files) {
    private static final String CONFIGS = "configs";
    private static final String SCORECARD = "tests/scorecard";

    /** A file-based catalog, from a directory or a single file, in {@code /configs} and without a server. */
    public static ImageBuildInput ofCatalog(Path catalog) {
        SortedMap<String, Path> files = new TreeMap<>();
        for (PathWithDisplayName file : FileBasedCatalogReader.files(new PathWithDisplayName(catalog, CONFIGS))) {
            files.put(file.name().equals(CONFIGS) ? CONFIGS + "/" + file.fileName() : file.name(), file.path());
        }
        return new ImageBuildInput(new TreeMap<>(Map.of(ImageContentReader.CONFIGS_LABEL, "/" + CONFIGS)), files);
    }

    /**
     * A bundle's manifests, metadata and scorecard tests, labelled with its annotations.
     *
     * @throws InputException unless it is a bundle that can be read and names its package
     */
    public static ImageBuildInput ofBundle(Path bundle) {
        PathWithDisplayName root = PathWithDisplayName.of(bundle);
        BundleMetadataDirectory metadata = BundleMetadataDirectory.read(root);
        metadata.packageName();
        BundleManifestReader.read(bundle, root.name());
        String manifests = ImageContentReader.namedManifestsDirectory(root)
                .filter(named -> root.resolve(named).isDirectory())
                .orElse(ImageContentReader.MANIFESTS);
        SortedMap<String, Path> files = new TreeMap<>();
        for (String directory : List.of(manifests, ImageContentReader.METADATA, SCORECARD)) {
            if (root.resolve(directory).isDirectory()) {
                root.resolve(directory)
                        .visibleFiles()
                        .forEach(file -> files.put(
                                String.join("/", ImageFileTree.path(directory + "/" + file.fileName())),
                                file.confinedTo(root).path()));
            }
        }
        return new ImageBuildInput(new TreeMap<>(metadata.annotations()), files);
    }
}
