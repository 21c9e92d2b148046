package dev.jolm.kube.config;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * What decides a connection apart from the kubeconfig.
 *
 * @param serviceAccount the directory in which a pod has its token, CA and namespace
 */
public record ClientEnvironment(Map<String, String> variables, Path serviceAccount) {

    public static ClientEnvironment system() {
        return new ClientEnvironment(System.getenv(), Path.of("/var/run/secrets/kubernetes.io/serviceaccount"));
    }

    String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    boolean isPod() {
        return !variable("KUBERNETES_SERVICE_HOST").isEmpty()
                && !variable("KUBERNETES_SERVICE_PORT").isEmpty()
                && Files.isRegularFile(serviceAccount.resolve("token"));
    }
}
