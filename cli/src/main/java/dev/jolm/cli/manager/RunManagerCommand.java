package dev.jolm.cli.manager;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.BuildInfo;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.LoggingConfigurator;
import dev.jolm.cli.terminal.ShutdownSignalHandler;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.ManagerSettings;
import dev.jolm.manager.packages.PackageApiSettings;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Run the manager against a cluster until stopped.", sortOptions = false)
public final class RunManagerCommand implements Callable<Integer> {
    private static final int LAST_PORT = 65_535;

    @Mixin
    KubeconfigOptions cluster;

    @Mixin
    RegistryOptions registries;

    @Mixin
    CatalogPolicyOptions catalogs;

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description =
                    "The global catalog namespace, whose catalogs are available to all namespaces. Default: ${DEFAULT-VALUE}.")
    String namespace = "olm";

    @Option(
            names = "--health-port",
            paramLabel = "PORT",
            description = "Serve /healthz, /readyz and /metrics on this port.")
    @Nullable
    Integer healthPort;

    @Option(
            names = "--health-address",
            paramLabel = "IP",
            description = "The address to bind that port to. Default: all addresses.")
    @Nullable
    InetAddress healthAddress;

    @Option(
            names = "--package-api-port",
            paramLabel = "PORT",
            description = "Serve the package API over HTTPS on this port, for the Service jolm-packages.")
    @Nullable
    Integer packageApiPort;

    @Option(
            names = "--secure-metrics",
            description = "Serve /metrics only on the package API's port, with TLS and authentication.")
    boolean secureMetrics;

    @Option(
            names = "--leader-elect",
            description = "Use leader election with the Lease 'jolm' in that namespace. Only the leader writes.")
    boolean leaderElect;

    @Option(
            names = "--copied-csvs",
            paramLabel = "slim|full",
            description = "Whether copied ClusterServiceVersions omit their large fields. Default: slim.")
    Copies copies = Copies.slim;

    @Option(
            names = "--protected-copied-csv-namespaces",
            paramLabel = "NAME",
            split = ",",
            description = "Namespaces that keep copied CSVs when an OLMConfig disables them.")
    Set<String> protectedNamespaces = new HashSet<>();

    @Option(
            names = "--rewrite-image",
            paramLabel = "PREFIX=REPLACEMENT",
            description = "Replace this prefix in the images of every operator. Repeatable.")
    List<String> imageRewrites = new ArrayList<>();

    @Option(names = "--log-format", paramLabel = "text|json", description = "Default: text.")
    LoggingConfigurator.Format logFormat = LoggingConfigurator.Format.text;

    @Option(names = "--log-level", paramLabel = "LEVEL", description = "debug, info, warn or error. Default: info.")
    LoggingConfigurator.Threshold logLevel = LoggingConfigurator.Threshold.info;

    enum Copies {
        slim,
        full
    }

    @Override
    public Integer call() {
        if (secureMetrics && packageApiPort == null) {
            throw new InputException(
                    "--secure-metrics serves metrics on the package API's port; add --package-api-port");
        }
        ManagerSettings settings = settings().withCandidate(leaderElect ? LeaderCandidate.onThisHost() : null);
        LoggingConfigurator.toStderr(logFormat, logLevel);
        Logger log = LoggerFactory.getLogger(RunManagerCommand.class);
        try (var outOfMemory = new OutOfMemoryHandler();
                KubeClient kube = leaderElect ? cluster.connectLater() : cluster.connect();
                var stop = new ShutdownSignalHandler();
                var heap = new HeapTrimmer();
                Manager manager = Manager.start(kube, settings)) {
            log.info("Started {}", new BuildInfo().describe());
            manager.healthAddress().ifPresent(address -> log.info("Serving health on port {}", address.getPort()));
            manager.packageApiAddress()
                    .ifPresent(address -> log.info("Serving the package API on port {}", address.getPort()));
            stop.await();
        }
        log.info("Stopped");
        return ExitCode.DONE;
    }

    public static void requireNamespaceName(String namespace) {
        if (!namespace.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
            throw new InputException("--namespace '" + namespace
                    + "' is not a valid namespace name; use up to 63 lower-case letters, digits and '-'");
        }
    }

    public static void requireSecretName(String flag, String name) {
        if (!name.matches("[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?")) {
            throw new InputException(flag + " '" + name
                    + "' is not a valid Secret name; use lower-case letters, digits, '-' and '.', without a namespace");
        }
    }

    private static void requirePort(String flag, @Nullable Integer port) {
        if (port != null && (port < 0 || port > LAST_PORT)) {
            throw new InputException(
                    flag + " " + port + " is not a valid port; use 1 to " + LAST_PORT + ", or 0 for any free port");
        }
    }

    /** @throws InputException if a flag's value is invalid */
    public ManagerSettings settings() {
        requireNamespaceName(namespace);
        requirePort("--health-port", healthPort);
        requirePort("--package-api-port", packageApiPort);
        return new ManagerSettings(
                        namespace,
                        healthPort == null ? null : new InetSocketAddress(healthAddress, healthPort),
                        copies == Copies.full,
                        Set.copyOf(protectedNamespaces),
                        registries.settings(),
                        Clock.systemUTC())
                .withImageRewrites(ImageRewrites.parse(String.join(",", imageRewrites), "--rewrite-image"))
                .withPackageApi(
                        packageApiPort == null ? null : PackageApiSettings.onPort(packageApiPort, secureMetrics))
                .withCatalogPolicy(catalogs.policy(System.getenv(), cluster.isOwnCluster(System.getenv())));
    }
}
