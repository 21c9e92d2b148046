package dev.jolm.engine.diagnosis;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Diagnoses images that the node cannot pull. */
final class ImagePullDiagnostics {
    private static final int MAX_IMAGE_LENGTH = 400;
    private static final Set<String> WAITING = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "InvalidImageName",
            "ErrImageNeverPull",
            "ImageInspectError",
            "RegistryUnavailable");
    private static final Failure UNKNOWN = new Failure(
            "",
            "cannot be pulled",
            "check the image name, the pod's pull secrets and the node's access to the registry");

    /** The first match wins. */
    private static final List<Failure> FAILURES = List.of(
            new Failure(
                    "invalid reference format|couldn't parse image", "is not a valid image name", "fix it in the CSV"),
            new Failure(
                    "pull policy of never",
                    "is not on the node, and its pull policy is Never",
                    "load it onto the node, or change imagePullPolicy in the CSV"),
            new Failure(
                    "toomanyrequests|too many requests|rate limit",
                    "cannot be pulled because of the registry's rate limit",
                    "add a pull secret to the pod's ServiceAccount, or use a mirror"),
            new Failure(
                    "no match for platform|no matching manifest|no image found in (manifest list|image index)",
                    "is not built for the node's platform",
                    "select other nodes in the Subscription's spec.config.nodeSelector, or use a release that is built for this platform"),
            new Failure(
                    "unauthorized|authorization failed|access denied|denied: |403 forbidden|authentication required|no basic auth",
                    "needs credentials, or does not exist",
                    "add a pull secret for its registry to the imagePullSecrets of the pod's ServiceAccount, then delete the pod"),
            new Failure(
                            "x509: |http response to https client",
                            "is in a registry that the node does not trust",
                            "add the registry's CA certificate to the node's container runtime")
                    .onNode(),
            new Failure(
                            "no such host|dial tcp|i/o timeout|connection refused|deadline exceeded",
                            "is in a registry that the node cannot reach",
                            "check the node's DNS, proxy and firewall, or use a mirror")
                    .onNode(),
            new Failure(
                    "not found|manifest unknown|name unknown",
                    "does not exist",
                    "push or mirror it, or use a release whose image exists"));

    private record Failure(Pattern pattern, String summary, String remedy, boolean nodeProblem) {
        Failure(String pattern, String summary, String remedy) {
            this(Pattern.compile(pattern, Pattern.CASE_INSENSITIVE), summary, remedy, false);
        }

        Failure onNode() {
            return new Failure(pattern, summary, remedy, true);
        }
    }

    private ImagePullDiagnostics() {}

    /** During back-off, older kubelets report the error only in an event. */
    static Optional<PodFailure> cause(PodContainer container, PodDiagnosisLookups evidence) {
        if (!WAITING.contains(container.waitingReason())) {
            return Optional.empty();
        }
        String image = container.spec().path("image").asText();
        return recognise(image, container.waitingMessage())
                .or(() -> container.events(evidence).stream()
                        .filter(event -> event.reason().equals("Failed"))
                        .flatMap(event -> recognise(image, event.message()).stream())
                        .findFirst())
                .or(() -> Optional.of(cause(image, UNKNOWN, container.waitingMessage())));
    }

    private static Optional<PodFailure> recognise(String image, String message) {
        String error = message.replace(image, "");
        return FAILURES.stream()
                .filter(failure -> failure.pattern.matcher(error).find())
                .findFirst()
                .map(failure -> cause(image, failure, message));
    }

    private static PodFailure cause(String image, Failure failure, String message) {
        return new PodFailure(
                        PodFailureReason.ImagePullFailed,
                        "image "
                                + UntrustedTextFormatter.shorten(
                                        UntrustedTextFormatter.oneLine(image), MAX_IMAGE_LENGTH)
                                + " " + failure.summary,
                        failure.remedy,
                        List.of(),
                        Optional.of(new PodFailure.FailedPull(image, failure.nodeProblem)),
                        "",
                        List.of())
                .quoting(List.of(message));
    }
}
