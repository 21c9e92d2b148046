package dev.jolm.cli.local;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.cli.options.CatalogInputOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TimedStepPrinter;
import dev.jolm.client.install.DefaultOperatorGroup;
import dev.jolm.client.install.InstallModeChoice;
import dev.jolm.client.install.SubscriptionRequest;
import dev.jolm.sandbox.SimulatedNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sandbox",
        sortOptions = false,
        description = {
            "Run a local cluster with jolm on it, until Ctrl-C.",
            "The sandbox is a real Kubernetes control plane with a simulated node, so no container runs."
        })
public final class SandboxCommand implements Callable<Integer> {
    private static final int MAX_NAME_LENGTH = 50;

    private final Terminal terminal;

    @Option(
            names = "--catalog",
            paramLabel = "SOURCE",
            description = {
                "Add this source as a CatalogSource in namespace olm. Repeatable.",
                CatalogInputOptions.DESCRIPTION
            })
    List<String> catalogSources = new ArrayList<>();

    @Option(
            names = "--dir",
            paramLabel = "DIR",
            description = "Where to write the logs and, once ready, the kubeconfig. Default: a temporary directory.")
    @Nullable
    Path directory;

    @Option(names = "--console", description = "Also serve the web console.")
    boolean wantsConsole;

    @Mixin
    ConsoleOptions console;

    @Mixin
    SandboxVersionOption kubernetes;

    @Mixin
    CatalogInputOptions sources;

    SandboxCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        var stepLog = new TimedStepPrinter(terminal);
        try (DiskSpool spool = DiskSpool.temporary();
                var clusterStart = new DeferredSandboxStarter(
                        kubernetes.sandboxOptions().withDirectory(directory),
                        sources.registries().settings(),
                        terminal)) {
            Map<String, Catalog> catalogs = read(spool);
            SandboxWithManager cluster;
            try (ProgressIndicator progress = terminal.progress("Starting the sandbox")) {
                cluster = clusterStart.cluster(progress);
                stepLog.step(cluster.describe() + ". " + SimulatedNode.NOTICE);
                progress.update("Serving the catalogs");
                DefaultOperatorGroup.of(InstallMode.AllNamespaces, SandboxWithManager.OPERATOR_NAMESPACE)
                        .create(cluster.kube());
                cluster.serveCatalogs(catalogs);
            }
            catalogs.forEach((name, catalog) -> stepLog.step(
                    "CatalogSource " + new ObjectKey(SandboxWithManager.CATALOG_NAMESPACE, name) + " offers "
                            + UntrustedTextFormatter.list(catalog.packages().keySet(), 5)));
            if (wantsConsole) {
                console.announce(cluster.console(console.port()), terminal);
            }
            cluster.serveUntilStopped(terminal, suggestions(catalogs));
        }
        return ExitCode.DONE;
    }

    private Map<String, Catalog> read(DiskSpool spool) {
        Map<String, Catalog> catalogs = new LinkedHashMap<>();
        for (String source : new LinkedHashSet<>(catalogSources)) {
            Catalog catalog = sources.inliningImages()
                    .load(terminal, List.of(source), spool)
                    .catalog();
            catalogs.put(name(source, catalogs.keySet()), catalog);
        }
        return catalogs;
    }

    /** The last segment of a path or image, converted to a valid object name. */
    static String name(String source, Set<String> taken) {
        String last =
                Objects.toString(Path.of(source).toAbsolutePath().normalize().getFileName(), "");
        String plain = last.toLowerCase(Locale.ROOT)
                .replaceFirst("[:@].*|\\.(json|ya?ml)$", "")
                .replaceAll("[^a-z0-9]+", "-");
        String stem =
                plain.substring(0, Math.min(plain.length(), MAX_NAME_LENGTH)).replaceAll("^-|-$", "");
        String first = stem.isEmpty() ? "catalog" : stem;
        return Stream.concat(Stream.of(first), IntStream.iterate(2, n -> n + 1).mapToObj(n -> first + "-" + n))
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> suggestions(Map<String, Catalog> catalogs) {
        String namespace = SandboxWithManager.OPERATOR_NAMESPACE;
        return catalogs.entrySet().stream()
                .flatMap(offer -> offer.getValue().packages().values().stream()
                        .map(found -> new SubscriptionRequest(
                                new ObjectKey(SandboxWithManager.CATALOG_NAMESPACE, offer.getKey()),
                                found.name(),
                                "",
                                ""))
                        .filter(subscriptionRequest -> servesAllNamespaces(offer.getValue(), subscriptionRequest)))
                .findFirst()
                .map(subscriptionRequest -> List.of(
                        "kubectl apply -f - <<'EOF'\n"
                                + YamlWriter.write(subscriptionRequest
                                        .subscription(namespace)
                                        .json()) + "EOF",
                        "kubectl wait -n " + namespace + " --for=condition=Ready sub/"
                                + subscriptionRequest.packageName(),
                        "kubectl get -n " + namespace + " sub,installplans,csv"))
                .orElse(List.of("kubectl get -A catalogsources,operatorgroups"));
    }

    private static boolean servesAllNamespaces(Catalog catalog, SubscriptionRequest subscriptionRequest) {
        return InstallModeChoice.in(
                        DefaultOperatorGroup.of(InstallMode.AllNamespaces, SandboxWithManager.OPERATOR_NAMESPACE),
                        catalog,
                        subscriptionRequest)
                .isFeasible();
    }
}
