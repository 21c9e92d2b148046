package dev.jolm.engine.kubeversion;

import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.catalog.BundleProperty;
import java.util.List;
import java.util.stream.Stream;

/**
 * The newest minor version of Kubernetes that a release's author says it supports.
 *
 * @param source where the release says so, and in what words
 */
public record DeclaredKubeVersionLimit(Version maximum, String source) {
    private static final String OPERATOR_HUB = "operatorhub.io/ui-metadata-max-k8s-version";
    private static final String OPENSHIFT = "olm.maxOpenShiftVersion";

    /** Since OpenShift 4.3, its minor version has been that of its Kubernetes less this. */
    private static final int OPENSHIFT_4_OFFSET = 13;

    /** Ignores a value that is not a version. */
    public static List<DeclaredKubeVersionLimit> of(Resource csv, List<BundleProperty> properties) {
        Stream<DeclaredKubeVersionLimit> annotated = csv.annotation(OPERATOR_HUB).stream()
                .flatMap(text -> Version.tolerant(text).stream()
                        .map(version -> new DeclaredKubeVersionLimit(version, OPERATOR_HUB + " is " + text)));
        Stream<DeclaredKubeVersionLimit> openShift = properties.stream()
                .filter(property -> property.type().equals(OPENSHIFT))
                .map(property -> property.value().asText())
                .flatMap(text -> Version.tolerant(text).stream()
                        .filter(version -> version.major() == 4)
                        .map(version -> new DeclaredKubeVersionLimit(
                                new Version(1, version.minor() + OPENSHIFT_4_OFFSET, 0, List.of(), List.of()),
                                OPENSHIFT + " is " + text)));
        return Stream.concat(annotated, openShift).distinct().toList();
    }

    /** Every patch release of the maximum is within the limit. */
    public boolean isExceededBy(Version kube) {
        return kube.major() != maximum.major() ? kube.major() > maximum.major() : kube.minor() > maximum.minor();
    }
}
