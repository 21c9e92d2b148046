package dev.jolm.cli.setup;

import dev.jolm.api.InputException;
import dev.jolm.cli.manager.RunManagerCommand;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.ManagerNetworkSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code jolm setup} options for the manager's Deployment. */
final class ManagerDeploymentOptions {
    private static final int MAX_REPLICAS = 9;
    private static final int FIRST_PORT = 1024;
    private static final int LAST_PORT = 65_535;
    private static final long MIN_MEBIBYTES = 512;
    private static final Pattern MEMORY = Pattern.compile("([1-9][0-9]{0,5})(Mi|Gi)");

    @Option(names = "--image", paramLabel = "REF", description = "jolm's image. Required the first time.")
    String image = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The namespace where jolm runs. Its catalogs are available to all namespaces. Default: olm.")
    String namespace = "";

    @Option(
            names = "--replicas",
            paramLabel = "N",
            description = "The number of replicas. One is the leader, and the others are on standby. Default: 2.")
    @Nullable
    Integer replicas;

    @Option(names = "--memory", paramLabel = "SIZE", description = "Each replica's memory limit. Default: 1Gi.")
    String memory = "";

    @Option(
            names = "--image-pull-secret",
            paramLabel = "NAME",
            description = "A Secret in that namespace for pulling jolm's image. Repeatable.")
    List<String> pullSecrets = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "NAME=VALUE",
            description = "An environment variable for the manager, such as HTTPS_PROXY. Repeatable.")
    Map<String, String> environment = new TreeMap<>();

    @Option(
            names = "--package-api-port",
            paramLabel = "PORT",
            description = "The pods' port for the package API, which the API server must reach. Default: 5443.")
    @Nullable
    Integer packageApiPort;

    @Option(
            names = "--health-port",
            paramLabel = "PORT",
            description = "The pods' port for probes and metrics. Default: 8080.")
    @Nullable
    Integer healthPort;

    @Option(
            names = "--host-network",
            negatable = true,
            description = "Run in the nodes' network, for an API server that cannot reach pods. Default: no.")
    @Nullable
    Boolean hostNetwork;

    /** Only the options given on the command line. */
    ManagerDeploymentSettings toOptions(ForwardedManagerFlags flags) {
        if (!image.isEmpty()) {
            RegistryOptions.reference(image);
        }
        if (!namespace.isEmpty()) {
            RunManagerCommand.requireNamespaceName(namespace);
        }
        require(
                !namespace.equals("operators"),
                "--namespace operators is reserved for operators that target all namespaces; choose another for jolm");
        require(
                replicas == null || (replicas >= 1 && replicas <= MAX_REPLICAS),
                "--replicas " + replicas + " is out of range; use 1 to " + MAX_REPLICAS);
        require(
                memory.isEmpty() || mebibytes() >= MIN_MEBIBYTES,
                "--memory '" + memory + "' is invalid; use " + MIN_MEBIBYTES + "Mi or more, such as 512Mi or 2Gi");
        pullSecrets.forEach(name -> RunManagerCommand.requireSecretName("--image-pull-secret", name));
        environment
                .keySet()
                .forEach(name -> require(
                        name.matches("[A-Za-z_]\\w*"),
                        "--env '" + name + "' is not a valid variable name; use letters, digits and '_'"));
        require(
                !environment.containsKey("JOLM_IMAGE"),
                "--env JOLM_IMAGE is set from --image; use --helper-image to override it");
        return new ManagerDeploymentSettings(
                namespace,
                image,
                replicas == null ? 0 : replicas,
                memory,
                List.copyOf(pullSecrets),
                environment,
                flags.given(),
                flags.registryCa(),
                new ManagerNetworkSettings(
                        port("--package-api-port", packageApiPort), port("--health-port", healthPort), hostNetwork));
    }

    private static int port(String flag, @Nullable Integer port) {
        require(
                port == null || (port >= FIRST_PORT && port <= LAST_PORT),
                flag + " " + port + " is out of range; use " + FIRST_PORT + " to " + LAST_PORT
                        + ", because jolm does not run as root");
        return port == null ? 0 : port;
    }

    private long mebibytes() {
        Matcher size = MEMORY.matcher(memory);
        return size.matches() ? Long.parseLong(size.group(1)) * (size.group(2).equals("Gi") ? 1024 : 1) : 0;
    }

    private static void require(boolean holds, String problem) {
        if (!holds) {
            throw new InputException(problem);
        }
    }
}
