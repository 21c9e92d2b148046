package dev.jolm.catalog.source;

import dev.jolm.catalog.files.NamedPath;
import java.nio.file.Path;

/**
 * Something on disk to read a catalog from.
 *
 * @param name what messages call it
 * @param image the image that it was unpacked from, if any; else empty
 */
public record Source(Path path, String name, String image) {
    public static Source of(Path path) {
        return new Source(path, path.toString(), "");
    }

    /** The content of an image: a bundle's root, or a catalog's folder. */
    public static Source unpacked(String image, Path directory) {
        return new Source(directory, image, image);
    }

    NamedPath root() {
        return new NamedPath(path, name);
    }
}
