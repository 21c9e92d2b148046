package dev.jolm.cli.options;

import dev.jolm.kube.KubeClient;
import picocli.CommandLine.Option;

/** The mixin for {@code -n} and {@code -A}. */
public final class NamespaceOptions {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: that of the kubeconfig's context.")
    String namespace = "";

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Look in every namespace.")
    boolean everywhere;

    /** Empty for all. */
    public String namespace(KubeClient kube) {
        return everywhere ? "" : namespace.isEmpty() ? kube.defaultNamespace() : namespace;
    }
}
