package dev.jolm.cli.report;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.client.install.InstallerRoles;
import dev.jolm.kube.KubeClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "installer-roles",
        sortOptions = false,
        description = {
            "Print the roles and bindings that an OperatorGroup's ServiceAccount needs for a package.",
            "They cover its dependencies, the installed release and each upgrade that would follow. Changes nothing."
        })
public final class InstallerRolesCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(paramLabel = "PACKAGE")
    String packageName = "";

    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAMESPACE",
            description = "The operator's namespace. Default: that of the kubeconfig context.")
    String namespace = "";

    @Option(
            names = "--service-account",
            paramLabel = "NAME",
            description = "Default: the one that the OperatorGroup names.")
    String serviceAccount = "";

    @Option(
            names = "--catalog",
            paramLabel = "NAME",
            description = "Default: the Subscription's, or the preferred one.")
    String catalog = "";

    @Option(names = "--channel", paramLabel = "NAME", description = "Default: the Subscription's, or the default one.")
    String channel = "";

    @Option(
            names = "--version",
            paramLabel = "VERSION",
            description = "A version or range. Default: the Subscription's pin.")
    String version = "";

    @Option(
            names = "--add-edge",
            description = "For an upgrade that goes straight to --version, as with 'jolm upgrade'.")
    boolean addEdge;

    @Mixin
    KubeconfigOptions cluster;

    InstallerRolesCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect()) {
            InstallRequest request = InstallRequest.of(packageName)
                    .in(namespace.isEmpty() ? kube.defaultNamespace() : namespace)
                    .from(catalog)
                    .following(channel)
                    .pinned(version);
            InstallerRoles roles = InstallerRoles.of(kube, request, serviceAccount, addEdge);
            // Applying roles that cover only some releases would take permissions away.
            if (!roles.preview().problems().isEmpty()) {
                roles.preview().problems().forEach(problem -> terminal.error(problem.message()));
                return ExitCode.FAILED;
            }
            terminal.out().print(YamlWriter.writeAll(roles.manifests()));
            terminal.note(
                    "These cover " + UntrustedTextFormatter.list(roles.preview().releases(), 10)
                            + ". Review them: whoever can run a pod in namespace "
                            + roles.serviceAccount().namespace()
                            + " can use the permissions of ServiceAccount "
                            + roles.serviceAccount().name() + ".");
            return ExitCode.DONE;
        }
    }
}
