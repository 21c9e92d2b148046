package dev.jolm.registry.oci;

import dev.jolm.catalog.bundle.BundleMetadata;
import dev.jolm.catalog.bundle.ManifestReader;
import dev.jolm.catalog.fbc.FileBasedCatalogReader;
import dev.jolm.catalog.files.NamedPath;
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
public record ImageContent(SortedMap<String, String> labels, SortedMap<String, Path> files) {
    private static final String CONFIGS = "configs";
    private static final String SCORECARD = "tests/scorecard";

    /** A file-based catalog, from a directory or a single file, in {@code /configs} and without a server. */
    public static ImageContent ofCatalog(Path catalog) {
        SortedMap<String, Path> files = new TreeMap<>();
        for (NamedPath file : FileBasedCatalogReader.files(new NamedPath(catalog, CONFIGS))) {
            files.put(file.name().equals(CONFIGS) ? CONFIGS + "/" + file.fileName() : file.name(), file.path());
        }
        return new ImageContent(new TreeMap<>(Map.of(ImageLayouts.CONFIGS_LABEL, "/" + CONFIGS)), files);
    }

    /**
     * A bundle's manifests, metadata and scorecard tests, labelled with its annotations.
     *
     * @throws InputException unless it is a bundle that can be read and names its package
     */
    public static ImageContent ofBundle(Path bundle) {
        NamedPath root = NamedPath.of(bundle);
        BundleMetadata metadata = BundleMetadata.read(root);
        metadata.packageName();
        ManifestReader.read(bundle, root.name());
        String manifests = ImageLayouts.namedManifestsDirectory(root)
                .filter(named -> root.resolve(named).isDirectory())
                .orElse(ImageLayouts.MANIFESTS);
        SortedMap<String, Path> files = new TreeMap<>();
        for (String directory : List.of(manifests, ImageLayouts.METADATA, SCORECARD)) {
            if (root.resolve(directory).isDirectory()) {
                root.resolve(directory)
                        .visibleFiles()
                        .forEach(file -> files.put(
                                String.join("/", ImageFileTree.path(directory + "/" + file.fileName())),
                                file.confinedTo(root).path()));
            }
        }
        return new ImageContent(new TreeMap<>(metadata.annotations()), files);
    }
}
