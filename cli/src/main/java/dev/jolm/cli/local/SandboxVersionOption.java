package dev.jolm.cli.local;

import dev.jolm.sandbox.SandboxOptions;
import dev.jolm.sandbox.binaries.KubernetesRelease;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag that chooses the sandbox's Kubernetes version. */
final class SandboxVersionOption {
    @Option(
            names = "--kube-version",
            paramLabel = "VERSION",
            description = "The Kubernetes version to run, from 1.30 to 1.34. It is installed on first use.")
    @Nullable
    String version;

    SandboxOptions sandboxOptions() {
        return version == null
                ? SandboxOptions.defaults()
                : SandboxOptions.defaults().withKubernetes(KubernetesRelease.parse(version, "--kube-version"));
    }
}
