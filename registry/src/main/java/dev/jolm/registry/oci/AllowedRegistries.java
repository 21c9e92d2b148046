package dev.jolm.registry.oci;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.util.List;

/**
 * The registries that images may come from, matched by image name.
 *
 * @param prefixes each a registry, optionally with a repository prefix; an empty list allows every image
 */
public record AllowedRegistries(List<String> prefixes) {
    public static final AllowedRegistries ANY = new AllowedRegistries(List.of());

    /**
     * Reads the values of a command-line option.
     *
     * @throws InputException if one is not {@code HOST[:PORT][/PATH]}
     */
    public static AllowedRegistries parse(List<String> values) {
        return new AllowedRegistries(values.stream()
                .map(String::strip)
                .map(AllowedRegistries::prefix)
                .toList());
    }

    /** @throws RegistryException unless the image's name starts with a prefix, in whole segments */
    public void require(ImageReference image) {
        if (!prefixes.isEmpty() && prefixes.stream().noneMatch(image::isBelow)) {
            throw new RegistryException("image " + image + " is not from an allowed registry ("
                    + UntrustedTextFormatter.list(prefixes, 10) + "); copy it to one, or ask an administrator to add "
                    + image.registry() + " to jolm's --allowed-registries");
        }
    }

    private static String prefix(String value) {
        return ImageReference.parsePrefix(value)
                .orElseThrow(() -> new InputException("--allowed-registries: \"" + UntrustedTextFormatter.oneLine(value)
                        + "\" is not an image prefix; " + ImageReference.PREFIX_FORM));
    }
}
