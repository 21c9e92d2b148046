package dev.jolm.catalog.fbc;

import dev.jolm.api.InputException;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.Catalog;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Names the image of each bundle, from a pattern such as {@code registry.example/{package}:v{version}}. */
public final class BundleImageTemplate {
    /** Assigns no images. */
    public static final BundleImageTemplate NONE = new BundleImageTemplate("");

    private final String pattern;

    private BundleImageTemplate(String pattern) {
        this.pattern = pattern;
    }

    /**
     * Parses a pattern.
     *
     * @throws InputException unless the pattern yields a valid, distinct reference for each release
     */
    public static BundleImageTemplate parse(String pattern) {
        if (!pattern.contains("{version}") && !pattern.contains("{name}")) {
            throw new InputException(
                    "the image template must contain {version} or {name}, so that each bundle gets its own image");
        }
        var template = new BundleImageTemplate(pattern);
        if (!ImageReferenceValidator.isWellFormed(template.fill("package", "1.0.0", "name"))) {
            throw new InputException("the image template " + ImageReferenceValidator.errorMessage(pattern)
                    + " and only {package}, {version} and {name} as placeholders");
        }
        return template;
    }

    /** A catalog as it will be written. */
    Catalog applyTo(Catalog catalog) {
        return Catalog.of(catalog.packages().values().stream()
                .map(found -> found.withBundles(this::applyTo))
                .toList());
    }

    /** Replaces a bundle's inline manifests with a reference to its image. */
    Bundle applyTo(Bundle bundle) {
        if (pattern.isEmpty() || !bundle.image().isEmpty()) {
            return bundle;
        }
        String image = imageOf(bundle);
        return new Bundle(
                bundle.name(),
                bundle.packageName(),
                bundle.version(),
                image,
                bundle.properties(),
                bundle.needs(),
                bundle.deprecation(),
                () -> movedTo(image, bundle.details().get()));
    }

    private static Bundle.Details movedTo(String image, Bundle.Details inline) {
        List<CsvSpec.RelatedImage> related = Stream.concat(
                        inline.relatedImages().stream(), Stream.of(new CsvSpec.RelatedImage("", image)))
                .distinct()
                .sorted(Comparator.comparing(CsvSpec.RelatedImage::image))
                .toList();
        return new Bundle.Details(List.of(), CsvMetadata.of(inline).orElse(null), related);
    }

    private String imageOf(Bundle bundle) {
        String version = bundle.version() + (bundle.release().isEmpty() ? "" : "-" + bundle.release());
        String image = fill(bundle.packageName(), version, bundle.name());
        if (!image.isEmpty() && !ImageReferenceValidator.isWellFormed(image)) {
            throw new InputException(
                    ImageReferenceValidator.errorMessage(image).withPrefix("for bundle " + bundle.name() + ", "));
        }
        return image;
    }

    /** @throws InputException if two bundles would get the same image */
    void check(Catalog catalog) {
        Map<String, String> owners = new HashMap<>();
        catalog.packages().values().stream()
                .flatMap(found -> found.bundles().values().stream())
                .filter(bundle -> bundle.image().isEmpty() && !pattern.isEmpty())
                .forEach(bundle -> {
                    String other = owners.put(imageOf(bundle), bundle.name());
                    if (other != null) {
                        throw new InputException(
                                "the image template gives both " + other + " and " + bundle.name() + " the image "
                                        + imageOf(bundle),
                                "add {package} to it");
                    }
                });
    }

    /** A tag cannot contain the plus sign of build metadata. */
    private String fill(String packageName, String version, String name) {
        return pattern.replace("{package}", packageName)
                .replace("{version}", version)
                .replace("{name}", name)
                .replace('+', '_');
    }
}
