package dev.jolm.catalog.source;

import dev.jolm.catalog.files.NamedPath;
import java.nio.file.Path;

/**
 * A file or directory to read a catalog from.
 *
 * @param name its name in messages
 * @param image the image it was unpacked from; empty if none
 * @param isCatalog whether it is known to be a file-based catalog, whatever else is in the directory
 */
public record LocalSource(Path path, String name, String image, boolean isCatalog) {
    public static LocalSource of(Path path) {
        return new LocalSource(path, path.toString(), "", false);
    }

    /** The content of an image: a bundle root or a catalog directory. */
    public static LocalSource unpacked(String image, Path directory, boolean isCatalog) {
        return new LocalSource(directory, image, image, isCatalog);
    }

    NamedPath root() {
        return new NamedPath(path, name);
    }
}
