package dev.jolm.api;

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
