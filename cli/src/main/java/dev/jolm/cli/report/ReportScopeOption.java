package dev.jolm.cli.report;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.client.AccessReviewer;
import dev.jolm.kube.KubeClient;
import picocli.CommandLine.Option;

/** The mixin for {@code -n} in commands that cover the whole cluster by default. */
final class ReportScopeOption {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "Only this namespace.")
    String namespace = "";

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "All namespaces, which is the default.")
    boolean everywhere;

    /**
     * Empty for all namespaces.
     *
     * @throws InputException if the namespace does not exist, so that a typo cannot pass as "nothing found"
     */
    String namespace(KubeClient kube) {
        if (everywhere || namespace.isEmpty()) {
            return "";
        }
        if (new AccessReviewer(kube).isAllowed("get", BuiltInTypes.NAMESPACE, "")
                && kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster(namespace))
                        .isEmpty()) {
            throw new InputException("namespace " + namespace + " does not exist; correct -n, or leave it out");
        }
        return namespace;
    }

    /** To end a sentence with. */
    String where() {
        return everywhere || namespace.isEmpty() ? "" : " in namespace " + namespace;
    }
}
