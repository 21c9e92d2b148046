package dev.jolm.manager.source.catalog;

import dev.jolm.api.Version;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CatalogSourceConditionType;
import dev.jolm.api.v0.Condition;
import dev.jolm.kube.cache.DiscoveryCache;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.util.List;
import java.util.Optional;

/** The annotation that derives a CatalogSource's image from the cluster's version. */
record CatalogImageTemplateAnnotation(String image, String problem) {
    private static final String ANNOTATION = "olm.catalogImageTemplate";

    static Optional<CatalogImageTemplateAnnotation> of(CatalogSource source, DiscoveryCache apis) {
        return source.annotation(ANNOTATION).map(template -> resolve(template, apis.version()));
    }

    private static CatalogImageTemplateAnnotation resolve(String template, Version kube) {
        String image = template.replace("{kube_major_version}", Long.toString(kube.major()))
                .replace("{kube_minor_version}", Long.toString(kube.minor()))
                .replace("{kube_patch_version}", Long.toString(kube.patch()));
        try {
            ImageReference.parse(image);
            return new CatalogImageTemplateAnnotation(image, "");
        } catch (RegistryException e) {
            return new CatalogImageTemplateAnnotation(
                    image,
                    "annotation " + ANNOTATION + ": " + e.getMessage()
                            + ". The variables are {kube_major_version}, {kube_minor_version} and {kube_patch_version}");
        }
    }

    /** Whether {@code spec.image} has yet to be set to this image. */
    boolean differsFrom(CatalogSource source) {
        return isResolved() && !image.equals(source.spec().image());
    }

    private boolean isResolved() {
        return problem.isEmpty();
    }

    List<Condition> conditions() {
        String reason = isResolved() ? "AllTemplatesResolved" : "UnableToResolve";
        return List.of(
                Condition.of(
                        CatalogSourceConditionType.TemplatesHaveResolved,
                        isResolved(),
                        reason,
                        isResolved() ? "the image template is resolved" : problem),
                Condition.of(CatalogSourceConditionType.ResolvedImage, isResolved(), reason, image));
    }
}
