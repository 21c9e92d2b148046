package dev.jolm.registry.oci;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A registry mirror: images under a prefix are pulled from another location.
 *
 * @param prefix a registry, optionally with a repository prefix, in whole path segments
 * @param location what replaces the prefix
 */
public record RegistryMirror(String prefix, String location) {

    /**
     * Reads the value of a command-line option.
     *
     * @throws RegistryException unless the text is {@code PREFIX=LOCATION}
     */
    public static RegistryMirror parse(String text) {
        List<String> sides = Stream.of(text.split("=", -1))
                .map(side -> side.strip().replaceFirst("/+$", ""))
                .toList();
        if (sides.size() != 2 || !sides.stream().allMatch(side -> ImageReference.namesRegistry(side + "/"))) {
            throw new RegistryException(
                    "\"" + UntrustedTextFormatter.oneLine(text) + "\" is not a mirror; use PREFIX=LOCATION,"
                            + " such as registry.example/operators=mirror.example:5000/operators");
        }
        return new RegistryMirror(
                ImageReference.canonicalPrefix(sides.get(0)), ImageReference.canonicalPrefix(sides.get(1)));
    }

    /**
     * The locations to try, in order: the mirrors with the longest matching prefix, or the image itself if none
     * matches.
     */
    static List<ImageReference> locate(ImageReference image, List<RegistryMirror> mirrors) {
        List<RegistryMirror> fitting =
                mirrors.stream().filter(mirror -> image.isBelow(mirror.prefix)).toList();
        int longest = fitting.stream()
                .mapToInt(mirror -> mirror.prefix.length())
                .max()
                .orElse(0);
        return fitting.isEmpty()
                ? List.of(image)
                : fitting.stream()
                        .filter(mirror -> mirror.prefix.length() == longest)
                        .map(mirror -> ImageReference.parse(
                                mirror.location + image.toString().substring(longest)))
                        .toList();
    }

    /** The host and port of its location. */
    String registry() {
        return location.split("/", 2)[0];
    }
}
