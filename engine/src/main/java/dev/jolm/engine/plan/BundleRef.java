package dev.jolm.engine.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import java.util.Optional;

/**
 * A reference to a bundle's manifests, so that they need not be stored in the cluster.
 *
 * @param catalog the CatalogSource, as {@code namespace/name}
 * @param image the bundle image as listed in the catalog; empty if the manifests are inline in the catalog
 * @param digest the digest of the image, or of the inline manifests
 * @param convert whether the manifests are converted from removed APIs before use
 */
public record BundleRef(
        String catalog,
        @JsonProperty("package") String packageName,
        String name,
        String image,
        String digest,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean convert) {
    /** The annotation that records a CSV's bundle. */
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "bundle";

    /** Followed by their digest, stands for inline manifests where the history expects an image. */
    public static final String INLINE = "inline:";

    /** Refers to the manifests as published, without conversion. */
    public BundleRef(String catalog, String packageName, String name, String image, String digest) {
        this(catalog, packageName, name, image, digest, false);
    }

    /** The bundle that a CSV was installed from; empty if the CSV was applied manually. */
    public static Optional<BundleRef> of(Resource csv) {
        try {
            return csv.annotation(ANNOTATION)
                    .map(text -> Json.bind(Json.parse(text), BundleRef.class, ANNOTATION))
                    .filter(bundle -> bundle.name.equals(csv.name()));
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    /** The inline manifests that an image in the history stands for; empty for a real image. */
    public static Optional<BundleRef> ofInline(ObjectKey catalog, String packageName, String name, String image) {
        return Optional.of(image)
                .filter(text -> text.startsWith(INLINE))
                .map(text -> new BundleRef(catalog.toString(), packageName, name, "", text.substring(INLINE.length())));
    }

    public BundleRef converting(boolean wanted) {
        return new BundleRef(catalog, packageName, name, image, digest, wanted);
    }

    public ObjectKey catalogKey() {
        return ObjectKey.parse(catalog);
    }
}
