package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin for {@code --kubeconfig} and {@code --context}. */
public final class KubeconfigOptions {
    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description =
                    "The kubeconfig to use. Default: KUBECONFIG, then ~/.kube/config, then the pod's ServiceAccount.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
    @Nullable
    String context;

    /**
     * A client for the selected cluster.
     *
     * @throws InputException if the cluster does not respond
     */
    public KubeClient connect() {
        KubeClient kube = connectLater();
        try {
            kube.version();
            return kube;
        } catch (ApiException e) {
            kube.close();
            throw new InputException(explain(kube.server(), e), e);
        }
    }

    /** A client for a cluster that may be unreachable for now. */
    public KubeClient connectLater() {
        return KubeClient.connect(kubeconfig, context);
    }

    /** Whether this process runs in a pod and uses the in-cluster configuration. */
    public boolean isOwnCluster(Map<String, String> environment) {
        return kubeconfig == null
                && !environment.containsKey("KUBECONFIG")
                && environment.containsKey("KUBERNETES_SERVICE_HOST");
    }

    private static String explain(String server, ApiException failure) {
        if (failure.isLoginFailure()) {
            return failure.getMessage();
        }
        if (failure.code() == 401 || failure.isForbidden()) {
            return "the cluster at " + server + " rejected your credentials (" + failure.getMessage()
                    + "); log in again, or choose another --kubeconfig or --context";
        }
        return failure.getMessage()
                + "; check the cluster and its entry in the kubeconfig, or choose another --kubeconfig or --context";
    }
}
