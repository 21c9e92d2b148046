package dev.jolm.sandbox.binaries;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import java.util.List;
import java.util.Optional;

/**
 * A minor release of Kubernetes that the sandbox can run.
 *
 * @param patch the patch release to download if there is no conda
 */
public record KubernetesRelease(String minor, int patch) {
    private static final List<KubernetesRelease> SUPPORTED = List.of(
            new KubernetesRelease("1.30", 3),
            new KubernetesRelease("1.31", 4),
            new KubernetesRelease("1.32", 3),
            new KubernetesRelease("1.33", 4),
            new KubernetesRelease("1.34", 3));

    static final KubernetesRelease NEWEST = SUPPORTED.get(SUPPORTED.size() - 1);

    /**
     * Reads a version such as {@code 1.32} or {@code v1.32.5}. The patch number is ignored.
     *
     * @param origin the flag or variable, for the error
     */
    public static KubernetesRelease parse(String text, String origin) {
        return SUPPORTED.stream()
                .filter(release -> release.includes(text))
                .findFirst()
                .orElseThrow(() -> new InputException(origin + " \"" + text
                        + "\" is not a Kubernetes version that the sandbox runs; use one from "
                        + SUPPORTED.get(0).minor + " to " + NEWEST.minor));
    }

    /** The release that {@code JOLM_KUBE_VERSION} asks for, if it is set. */
    public static Optional<KubernetesRelease> fromEnvironment() {
        return Optional.ofNullable(System.getenv("JOLM_KUBE_VERSION"))
                .filter(text -> !text.isEmpty())
                .map(text -> parse(text, "JOLM_KUBE_VERSION"));
    }

    public boolean includes(String version) {
        return Version.tolerant(version)
                .filter(parsed -> parsed.core().toString().startsWith(minor + "."))
                .isPresent();
    }

    String tag() {
        return "v" + minor + "." + patch;
    }
}
