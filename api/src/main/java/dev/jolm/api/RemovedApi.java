package dev.jolm.api;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An API version that bundles have used and Kubernetes no longer serves.
 *
 * @param release the first Kubernetes release without it
 * @param successor the {@code apiVersion} that replaced it
 */
public record RemovedApi(String release, String successor) {
    /** The Subscription annotation that enables conversion. */
    public static final String CONVERT = Labels.JOLM_PREFIX + "convert-removed-apis";

    /** The annotation that records the source file of a manifest that uses a removed API. */
    public static final String FILE = Labels.JOLM_PREFIX + "file";

    /** How to enable conversion for a bundle, worded as the end of a sentence. */
    public static final String HOW_TO_CONVERT = "annotate the Subscription with " + CONVERT
            + ": \"true\" (--convert-removed-apis for jolm try and jolm resolve), or run jolm bundle convert";

    private static final RemovedApi RBAC = new RemovedApi("1.22", "rbac.authorization.k8s.io/v1");
    private static final RemovedApi SCHEDULING = new RemovedApi("1.22", "scheduling.k8s.io/v1");

    /** The newest Kubernetes release whose removals are listed here. */
    public static final Version KNOWN_THROUGH = Version.parseTolerant("1.34");

    /** Removed APIs that a CSV can require, other than those a bundle can ship, by the release that removed them. */
    private static final Map<String, List<String>> NATIVE_APIS = Map.of(
            "1.16", List.of("apps/v1beta1", "apps/v1beta2"),
            "1.22",
                    List.of(
                            "admissionregistration.k8s.io/v1beta1",
                            "apiregistration.k8s.io/v1beta1",
                            "authentication.k8s.io/v1beta1",
                            "authorization.k8s.io/v1beta1",
                            "extensions/v1beta1"),
            "1.25",
                    List.of(
                            "autoscaling/v2beta1",
                            "batch/v1beta1",
                            "discovery.k8s.io/v1beta1",
                            "events.k8s.io/v1beta1",
                            "node.k8s.io/v1beta1",
                            "policy/v1beta1"),
            "1.26", List.of("autoscaling/v2beta2", "flowcontrol.apiserver.k8s.io/v1beta1"),
            "1.29", List.of("flowcontrol.apiserver.k8s.io/v1beta2"),
            "1.32", List.of("flowcontrol.apiserver.k8s.io/v1beta3"));
    /** Kubernetes 1.22 removed these from v1beta1, a version that their groups have since used for other kinds. */
    private static final List<String> NATIVE_KINDS = List.of(
            "Ingress.v1beta1.networking.k8s.io",
            "IngressClass.v1beta1.networking.k8s.io",
            "CertificateSigningRequest.v1beta1.certificates.k8s.io",
            "Lease.v1beta1.coordination.k8s.io",
            "StorageClass.v1beta1.storage.k8s.io",
            "CSIDriver.v1beta1.storage.k8s.io",
            "CSINode.v1beta1.storage.k8s.io",
            "VolumeAttachment.v1beta1.storage.k8s.io");

    /** The first Kubernetes release without an API, whether bundles ship it or only require it. */
    public static Optional<Version> releaseWithout(Gvk api) {
        return of(api).map(RemovedApi::release)
                .or(() -> NATIVE_KINDS.contains(api.toString()) ? Optional.of("1.22") : Optional.empty())
                .or(() -> NATIVE_APIS.entrySet().stream()
                        .filter(release -> release.getValue().contains(api.apiVersion()))
                        .map(Map.Entry::getKey)
                        .findFirst())
                .map(Version::parseTolerant);
    }

    public static Optional<RemovedApi> of(Gvk api) {
        return Optional.ofNullable(
                switch (api.apiVersion()) {
                    case "apiextensions.k8s.io/v1beta1" -> new RemovedApi("1.22", "apiextensions.k8s.io/v1");
                    case "rbac.authorization.k8s.io/v1alpha1", "rbac.authorization.k8s.io/v1beta1" -> RBAC;
                    case "scheduling.k8s.io/v1alpha1", "scheduling.k8s.io/v1beta1" -> SCHEDULING;
                    case "policy/v1beta1" ->
                        api.kind().equals("PodDisruptionBudget") ? new RemovedApi("1.25", "policy/v1") : null;
                    case "extensions/v1beta1" ->
                        api.kind().equals("NetworkPolicy") ? new RemovedApi("1.16", "networking.k8s.io/v1") : null;
                    default -> null;
                });
    }

    public Version removedIn() {
        return Version.parseTolerant(release);
    }
}
