package dev.jolm.cli.change;

import dev.jolm.api.InputException;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningOptions;
import dev.jolm.cli.options.TempDirectory;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.OutputFormatOption;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.cli.terminal.TimedStepPrinter;
import dev.jolm.client.install.InstallPreparer;
import dev.jolm.client.install.InstallRequest;
import dev.jolm.client.install.LocalBundleInstaller;
import dev.jolm.client.install.PreparedOperatorChange;
import dev.jolm.kube.KubeClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "install",
        sortOptions = false,
        description = {
            "Install a package from the cluster's catalogs, or a local bundle, and wait until it is running.",
            "Creates the namespace (by default the package's suggested one) and an OperatorGroup if needed."
                    + " With --dry-run -o yaml, prints manifests to commit."
        })
public final class InstallCommand implements Callable<Integer>, OutputFormatOption.PrintsPreview {
    private final Terminal terminal;

    @Parameters(
            paramLabel = "PACKAGE|BUNDLE",
            description = "A package name, or the path of a bundle directory, such as ./bundle.")
    String subject = "";

    @Mixin
    InstallOptions requests;

    @Mixin
    OperatorChangeOptions options;

    @Option(
            names = "--registry",
            paramLabel = "REF",
            description = "For a BUNDLE: where to push it, such as registry.example/team.")
    String registry = "";

    @Option(
            names = "--pull-secret",
            paramLabel = "NAME",
            description = "For a BUNDLE: a Secret in the namespace for pulling from that registry. Repeatable.")
    List<String> pullSecrets = new ArrayList<>();

    @Mixin
    SigningOptions signing;

    @Mixin
    RegistryOptions registries;

    InstallCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        InstallRequest request = requests.request(subject).in(options.namespace);
        boolean bundle = subject.contains("/") || subject.startsWith(".") || !registry.isEmpty();
        if (bundle) {
            requireBundle(request);
        }
        try (KubeClient kube = options.cluster.connect()) {
            requests.convert.warnIfEnabled(terminal);
            return bundle ? installBundle(kube) : installPackage(kube, request);
        }
    }

    private int installPackage(KubeClient kube, InstallRequest request) throws InterruptedException {
        var run = new OperatorChangeRunner(terminal, options);
        PreparedOperatorChange change = run.prepare(() -> new InstallPreparer(kube).prepare(request));
        if (options.dryRun && options.output.isYaml()) {
            if (change.isRefused()) {
                OperatorChangeRunner.printRejection(terminal, change);
                return ExitCode.FAILED;
            }
            terminal.out().print(YamlWriter.writeAll(change.manifests()));
            return ExitCode.DONE;
        }
        if (change.changesNothing() && !change.isRefused()) {
            terminal.note(change.packageName() + " already has a Subscription in namespace "
                    + change.subscription().namespace() + ".");
        }
        return run.run(change, () -> true);
    }

    private int installBundle(KubeClient kube) throws InterruptedException, TimeoutException {
        var run = new OperatorChangeRunner(terminal, options);
        var install = new LocalBundleInstaller(
                kube,
                Path.of(subject),
                packageName -> requests.request(packageName).in(options.namespace),
                new LocalBundleInstaller.Destination(registry, pullSecrets, signing.key()));
        if (options.dryRun) {
            options.output.print(
                    terminal,
                    OperatorChangeJsonReport.bare(
                            install.namespace(), OperatorChangeJsonReport.DRY_RUN, "", install.outline()),
                    () -> install.outline().forEach(terminal::print));
            terminal.note("Dry run: nothing was pushed or changed. Use 'jolm check' and 'jolm try' to test a bundle.");
            return ExitCode.DONE;
        }
        PreparedOperatorChange change;
        try (var scratch = new TempDirectory();
                ProgressIndicator unused = terminal.progress("Publishing " + subject)) {
            change = install.publish(
                    registries.images(),
                    RegistryOptions.userCredentials(),
                    scratch.path(),
                    options.timeout,
                    new TimedStepPrinter(terminal)::step);
        }
        int exit = run.run(change, () -> true);
        if (change.isRefused()) {
            terminal.note("Only its CatalogSource remains, until the next install or 'jolm uninstall'.");
        }
        return exit;
    }

    private void requireBundle(InstallRequest request) {
        if (!Files.isDirectory(Path.of(subject))) {
            throw new InputException(
                    subject + ": no such directory; specify a bundle directory, with manifests/ and metadata/");
        }
        if (registry.isEmpty()) {
            throw new InputException(
                    "a bundle must be pushed to a registry to be installed; add --registry REF, or use 'jolm try "
                            + subject + "', which needs no registry");
        }
        if (!(request.catalog() + request.channel() + request.version()).isEmpty()) {
            throw new InputException(
                    "--catalog, --channel and --version apply to the cluster's catalogs; omit them with a bundle");
        }
    }
}
