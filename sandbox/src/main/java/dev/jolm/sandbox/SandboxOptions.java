package dev.jolm.sandbox;

import dev.jolm.sandbox.binaries.KubernetesRelease;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How to start a {@link Sandbox}.
 *
 * @param directory where kubeconfigs and logs go; if null, a temporary directory that is removed at the end
 * @param progress receives a line for each thing that is started or installed
 * @param crds whether the CRDs of operators.coreos.com are applied
 * @param audit whether the manager's requests are recorded
 * @param deferredKubeconfig whether the kubeconfig waits for {@link Sandbox#publishKubeconfig}
 * @param kubernetes the release to run; if empty, any will do
 * @param admissionWebhooks whether the API server calls them
 */
public record SandboxOptions(
        @Nullable Path directory,
        Consumer<String> progress,
        boolean crds,
        boolean audit,
        boolean deferredKubeconfig,
        Optional<KubernetesRelease> kubernetes,
        boolean admissionWebhooks) {
    public static SandboxOptions defaults() {
        return new SandboxOptions(null, line -> {}, true, false, false, KubernetesRelease.fromEnvironment(), true);
    }

    public SandboxOptions withDirectory(@Nullable Path directory) {
        return new SandboxOptions(directory, progress, crds, audit, deferredKubeconfig, kubernetes, admissionWebhooks);
    }

    public SandboxOptions withProgress(Consumer<String> progress) {
        return new SandboxOptions(directory, progress, crds, audit, deferredKubeconfig, kubernetes, admissionWebhooks);
    }

    public SandboxOptions withKubernetes(KubernetesRelease release) {
        return new SandboxOptions(
                directory, progress, crds, audit, deferredKubeconfig, Optional.of(release), admissionWebhooks);
    }

    public SandboxOptions withoutCrds() {
        return new SandboxOptions(directory, progress, false, audit, deferredKubeconfig, kubernetes, admissionWebhooks);
    }

    public SandboxOptions withAudit() {
        return new SandboxOptions(directory, progress, crds, true, deferredKubeconfig, kubernetes, admissionWebhooks);
    }

    public SandboxOptions withDeferredKubeconfig() {
        return new SandboxOptions(directory, progress, crds, audit, true, kubernetes, admissionWebhooks);
    }

    public SandboxOptions withoutAdmissionWebhooks() {
        return new SandboxOptions(directory, progress, crds, audit, deferredKubeconfig, kubernetes, false);
    }
}
