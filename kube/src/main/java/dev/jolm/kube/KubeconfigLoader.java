package dev.jolm.kube;

import dev.jolm.api.InputException;
import dev.jolm.api.yaml.Yaml;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds a cluster's address and credentials where kubectl would. */
final class KubeconfigLoader {

    private KubeconfigLoader() {}

    static Config load(@Nullable Path file, @Nullable String context) {
        if (file != null) {
            // Parse it first for error messages that name the file and line.
            Yaml.read(file);
        }
        String source = file == null ? String.join(", ", Config.getKubeconfigFilenames()) : file.toString();
        Config config;
        try {
            config = file == null ? Config.autoConfigure(context) : Config.fromKubeconfig(context, file.toFile());
        } catch (KubernetesClientException | IllegalArgumentException | ClassCastException e) {
            throw new InputException(source + ": not a valid kubeconfig; check it with \"kubectl config view\"", e);
        }
        String chosen = config.getCurrentContext() == null
                ? null
                : config.getCurrentContext().getName();
        if (context != null && !context.equals(chosen)) {
            throw new InputException(source + " has no context \"" + context
                    + "\"; list the contexts with \"kubectl config get-contexts\"");
        }
        // Otherwise fabric8 would connect to the in-cluster default host name.
        boolean inCluster = file == null && System.getenv("KUBERNETES_SERVICE_HOST") != null;
        if (chosen == null && !inCluster) {
            throw new InputException(
                    "no cluster is configured in " + source + "; pass --kubeconfig or --context, or set KUBECONFIG");
        }
        if (ClientKeyAlgorithmDetector.isEllipticCurve(config)) {
            config.setClientKeyAlgo("EC");
        }
        config.setUserAgent(KubeClient.FIELD_MANAGER);
        // ApiServerConnection retries. fabric8 would repeat slow requests too, and on the same dead connections.
        config.setRequestRetryBackoffLimit(0);
        return config;
    }
}
