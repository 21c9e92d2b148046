package dev.jolm.engine.kubeversion;

import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The newest minor version of Kubernetes that a release's author says it supports.
 *
 * @param source where the release says so, and in what words
 */
public record DeclaredKubeVersionLimit(Version maximum, String source) {
    public static final String OPERATOR_HUB = "operatorhub.io/ui-metadata-max-k8s-version";
    public static final String OPENSHIFT = "olm.maxOpenShiftVersion";

    /** Since OpenShift 4.3, its minor version has been that of its Kubernetes less this. */
    private static final int OPENSHIFT_4_OFFSET = 13;

    /** Ignores a value that is not a version. */
    public static List<DeclaredKubeVersionLimit> of(Resource csv, List<BundleProperty> properties) {
        return Stream.concat(
                        csv.annotation(OPERATOR_HUB).flatMap(DeclaredKubeVersionLimit::ofAnnotation).stream(),
                        properties.stream().flatMap(property -> of(property).stream()))
                .distinct()
                .toList();
    }

    /** @param text the value of {@link #OPERATOR_HUB} */
    public static Optional<DeclaredKubeVersionLimit> ofAnnotation(String text) {
        return Version.tolerant(text)
                .map(version -> new DeclaredKubeVersionLimit(version, OPERATOR_HUB + " is " + text));
    }

    public static Optional<DeclaredKubeVersionLimit> of(BundleProperty property) {
        String text = property.type().equals(OPENSHIFT) ? property.value().asText() : "";
        return Version.tolerant(text)
                .filter(version -> version.major() == 4)
                .map(version -> new DeclaredKubeVersionLimit(
                        new Version(1, version.minor() + OPENSHIFT_4_OFFSET, 0, List.of(), List.of()),
                        OPENSHIFT + " is " + text));
    }

    /** Every patch release of the maximum is within the limit. */
    public boolean isExceededBy(Version kube) {
        return kube.major() != maximum.major() ? kube.major() > maximum.major() : kube.minor() > maximum.minor();
    }
}
