package dev.jolm.catalog.source;

import dev.jolm.catalog.files.PathWithDisplayName;
import java.nio.file.Path;

/**
 * A file or directory to read a catalog from.
 *
 * @param name its name in messages
 * @param image the image it was unpacked from; empty if none
 * @param isCatalog whether it is known to be a file-based catalog, whatever else is in the directory
 */
public record LocalCatalogInput(Path path, String name, String image, boolean isCatalog) {
    public static LocalCatalogInput of(Path path) {
        return new LocalCatalogInput(path, path.toString(), "", false);
    }

    /** The content of an image: a bundle root or a catalog directory. */
    public static LocalCatalogInput unpacked(String image, Path directory, boolean isCatalog) {
        return new LocalCatalogInput(directory, image, image, isCatalog);
    }

    PathWithDisplayName root() {
        return new PathWithDisplayName(path, name);
    }
}
