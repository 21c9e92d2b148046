package dev.jolm.client.mirror;

import dev.jolm.api.InputException;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryMirror;
import java.util.Collection;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Where images go in a registry, and the rules that lead a cluster there. The path of each image starts with its
 * original registry, so that names cannot collide, and one rule for each registry also covers later releases.
 *
 * @param prefix a registry with an optional path
 */
public record MirrorRegistry(String prefix) {

    /** @throws InputException unless the text is {@code REGISTRY[/PATH]} */
    public static MirrorRegistry parse(String text) {
        try {
            return new MirrorRegistry(RegistryMirror.parse("localhost=" + text).location());
        } catch (RegistryException e) {
            throw new InputException(
                    "--to '" + text + "' is not a registry with an optional path",
                    "write it as mirror.example:5000/operators, with no scheme or tag, or use --to-archive for a directory");
        }
    }

    /** @throws RegistryException if the name gets too long */
    public ImageReference locate(ImageReference image) {
        return ImageReference.parse(locate(image.registry())
                + image.toString().substring(image.registry().length()));
    }

    /** For a catalog that does not come from one image. */
    public ImageReference defaultCatalog() {
        return ImageReference.parse(prefix + "/catalog:latest");
    }

    /**
     * The values of {@code --registry-mirror}.
     *
     * @param images those that the manager pulls under their original names
     * @param catalog the name in the CatalogSource
     * @param catalogLocation where the catalog is
     */
    public List<String> mirrorRules(Collection<String> images, ImageReference catalog, ImageReference catalogLocation) {
        SortedSet<String> registries = registries(images);
        SortedSet<String> rules = new TreeSet<>();
        if (!catalog.equals(catalogLocation)) {
            registries.add(catalog.registry());
        } else if (registries.contains(catalog.registry())) {
            // The rule for its registry would otherwise redirect it.
            rules.add(catalog.name() + "=" + catalog.name());
        }
        registries.forEach(registry -> rules.add(registry + "=" + locate(registry)));
        return List.copyOf(rules);
    }

    /** The values of {@code --rewrite-image}, for the images that nodes pull, as their bundles write them. */
    public List<String> rewriteRules(Collection<String> images) {
        SortedSet<String> rules = new TreeSet<>();
        registries(images).forEach(registry -> rules.add(registry + "=" + locate(registry)));
        for (String written : images) {
            // A rewrite compares text, so another spelling of a registry, such as index.docker.io, needs its own rule.
            ImageReference image = ImageReference.parse(written);
            if (ImageReference.namesRegistry(written) && !written.startsWith(image.registry() + "/")) {
                rules.add(written.replaceFirst("(:[^/@]*)?(@.*)?$", "") + "="
                        + locate(image).name());
            }
        }
        return List.copyOf(rules);
    }

    private static SortedSet<String> registries(Collection<String> images) {
        return images.stream()
                .map(image -> ImageReference.parse(image).registry())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A path has no colons or brackets, and a host name has no underscores. */
    private String locate(String registry) {
        return prefix + "/" + registry.replaceAll("[\\[\\]]", "ip").replace(':', '_');
    }
}
