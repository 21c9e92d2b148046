package dev.jolm.client.mirror;

import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.util.List;
import java.util.stream.Stream;

/**
 * The changes to the set of images that a catalog declares.
 *
 * @param added images to copy too
 * @param skipped images, repositories or registries not to copy
 * @param undeclared whether to copy the images that bundles mention without declaring them
 */
public record ImageSelection(List<String> added, List<String> skipped, boolean undeclared) {

    public ImageSelection and(ImageSelection other) {
        return new ImageSelection(
                Stream.concat(added.stream(), other.added.stream()).distinct().toList(),
                Stream.concat(skipped.stream(), other.skipped.stream())
                        .distinct()
                        .toList(),
                undeclared || other.undeclared);
    }

    boolean skips(String image) {
        return skipped.stream().anyMatch(pattern -> matches(pattern, image));
    }

    /** Compares whole path segments, with the image as it is written and with its full name. */
    static boolean matches(String pattern, String image) {
        String full;
        try {
            full = ImageReference.parse(image).toString();
        } catch (RegistryException malformed) {
            full = image;
        }
        return Stream.of(image, full)
                .flatMap(name -> Stream.of(
                        name,
                        name.replaceFirst("@.*", ""),
                        name.replaceFirst(":[^/@]*@", "@"),
                        name.replaceFirst("(:[^/@]*)?(@.*)?$", "")))
                .anyMatch(name -> (name + "/").startsWith(pattern.endsWith("/") ? pattern : pattern + "/"));
    }
}
