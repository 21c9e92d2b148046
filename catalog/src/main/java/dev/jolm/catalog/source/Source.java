package dev.jolm.catalog.source;

import dev.jolm.catalog.files.NamedPath;
import java.nio.file.Path;

/**
 * Something on disk to read a catalog from.
 *
 * @param name what messages call it
 * @param image the image that it was unpacked from, if any; else empty
 * @param isCatalog whether it is known to be a file-based catalog, whatever else lies in its folder
 */
public record Source(Path path, String name, String image, boolean isCatalog) {
    public static Source of(Path path) {
        return new Source(path, path.toString(), "", false);
    }

    /** The content of an image: a bundle's root, or a catalog's folder. */
    public static Source unpacked(String image, Path directory, boolean isCatalog) {
        return new Source(directory, image, image, isCatalog);
    }

    NamedPath root() {
        return new NamedPath(path, name);
    }
}
