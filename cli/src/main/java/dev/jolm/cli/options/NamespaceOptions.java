package dev.jolm.cli.options;

import dev.jolm.kube.KubeClient;
import picocli.CommandLine.Option;

/** The mixin for {@code -n} and {@code -A}. */
public final class NamespaceOptions {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Default: the namespace of the kubeconfig context.")
    String namespace = "";

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Use all namespaces.")
    boolean everywhere;

    /** Empty for all namespaces. */
    public String namespace(KubeClient kube) {
        return everywhere ? "" : namespace.isEmpty() ? kube.defaultNamespace() : namespace;
    }
}
