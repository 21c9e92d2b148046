package dev.jolm.cli.setup;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.InputException;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.setup.ExistingJolmInstallation;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.ManagerInstaller;
import dev.jolm.client.setup.OlmTakeOverSteps;
import dev.jolm.client.setup.SetupManifests;
import dev.jolm.client.setup.UpstreamOlmInstallation;
import dev.jolm.client.takeover.UpstreamOlmTakeOver;
import dev.jolm.kube.KubeClient;
import dev.jolm.registry.oci.ImageClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "setup",
        description = "Install or upgrade jolm in a cluster.",
        footer =
                "%nOptions that are not given keep their values from the last setup. The flags of 'jolm run' are passed to the manager.")
public final class SetupCommand implements Callable<Integer> {
    private static final int KUBELET_PORT = 10_250;

    private final Terminal terminal;
    private final ForwardedManagerFlags flags = new ForwardedManagerFlags();

    @Mixin
    ManagerDeploymentOptions deployment;

    @Mixin
    KubeconfigOptions cluster;

    @Mixin
    TakeOverOptions takeOver;

    @Option(names = "--reset", description = "Discard the options of the last setup, except the image and namespace.")
    boolean reset;

    @Option(
            names = "--default-catalog",
            negatable = true,
            description = "Add the OperatorHub.io catalog. Default: on a first install.")
    @Nullable
    Boolean defaultCatalog;

    @Option(names = "--crds-only", description = "Apply only the CRDs, for a manager that runs elsewhere.")
    boolean crdsOnly;

    @Option(names = "--print", description = "Print the manifests without contacting a cluster.")
    boolean print;

    @Option(names = "--dry-run", description = "Validate each change on the API server without applying it.")
    boolean dryRun;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long to wait for jolm to be ready. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    SetupCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Spec
    void spec(CommandSpec command) {
        flags.addTo(command);
    }

    @Override
    public Integer call() throws InterruptedException, TimeoutException {
        ManagerDeploymentSettings given = deployment.toOptions(flags);
        if (takeOver.wanted && (print || crdsOnly)) {
            throw new InputException(
                    "--take-over needs a cluster and deploys the manager; omit --print and --crds-only");
        }
        if (print) {
            (crdsOnly ? OlmCrds.all() : SetupManifests.all(complete(given), wantsCatalog(true)))
                    .forEach(object -> terminal.out().print("---\n" + YamlWriter.write(object)));
            return ExitCode.DONE;
        }
        try (KubeClient connection = cluster.connect();
                ProgressIndicator progress = terminal.progress("Setting up")) {
            KubeClient kube = connection.warningsTo(terminal::warn);
            var installer = new ManagerInstaller(kube, new SetupProgressPrinter(terminal, progress), dryRun, timeout);
            if (crdsOnly) {
                installer.applyCrds();
            } else {
                install(kube, installer, given, predecessor(kube, progress));
            }
        } catch (CancellationException declined) {
            terminal.note("Nothing was changed.");
            return ExitCode.FAILED;
        }
        return ExitCode.DONE;
    }

    private Optional<UpstreamOlmTakeOver> predecessor(KubeClient kube, ProgressIndicator progress) {
        if (!takeOver.wanted) {
            return Optional.empty();
        }
        return Optional.of(new UpstreamOlmTakeOver(
                kube,
                new ImageClient(flags.registries()),
                new SetupProgressPrinter(terminal, progress),
                timeout,
                takeOver.review(terminal, progress, dryRun)));
    }

    private void install(
            KubeClient kube,
            ManagerInstaller installer,
            ManagerDeploymentSettings given,
            Optional<UpstreamOlmTakeOver> predecessor)
            throws InterruptedException, TimeoutException {
        Optional<ExistingJolmInstallation> earlier = ExistingJolmInstallation.on(kube);
        if (predecessor.isEmpty()) {
            UpstreamOlmInstallation.on(kube).requireGone();
        }
        ManagerDeploymentSettings manager =
                complete(earlier.map(found -> over(found, given)).orElse(given));
        boolean first = predecessor.isEmpty()
                && earlier.filter(ExistingJolmInstallation::deployed).isEmpty();
        try {
            installer.install(manager, wantsCatalog(first), predecessor.map(OlmTakeOverSteps.class::cast));
        } catch (TimeoutException | RuntimeException e) {
            predecessor.flatMap(UpstreamOlmTakeOver::recoveryInstructions).ifPresent(terminal::note);
            throw e;
        }
        terminal.note(
                dryRun
                        ? "Nothing was changed."
                        : "jolm is ready in namespace " + manager.namespace() + ", running " + manager.image()
                                + (manager.flags().isEmpty() ? "" : " with " + describe(manager.flags())));
    }

    /** A signature policy is too long to repeat. */
    private static String describe(List<String> flags) {
        String policy = ForwardedManagerFlags.SIGNATURE_POLICY;
        return flags.stream()
                .map(flag -> flag.startsWith(policy) ? policy + "=..." : flag)
                .collect(joining(" "));
    }

    private ManagerDeploymentSettings over(ExistingJolmInstallation earlier, ManagerDeploymentSettings given) {
        earlier.requireNoHelm("upgrade");
        ManagerDeploymentSettings kept = earlier.choices();
        if (!given.namespace().isEmpty() && !given.namespace().equals(kept.namespace())) {
            throw new InputException("jolm is installed in namespace " + kept.namespace()
                    + ", and a cluster can have only one installation; omit --namespace, or run 'jolm teardown' first");
        }
        return given.orElse(reset ? ManagerDeploymentSettings.of(kept.namespace(), kept.image()) : kept);
    }

    private boolean wantsCatalog(boolean firstInstall) {
        return defaultCatalog == null ? firstInstall : defaultCatalog;
    }

    private static ManagerDeploymentSettings complete(ManagerDeploymentSettings choices) {
        if (choices.image().isEmpty()) {
            throw new InputException("""
                    --image is required because no jolm image is published. In a checkout, build and push one:
                        mvn -Dquick -DskipTests -Pimage package -Dimage=REGISTRY/jolm:TAG -Dimage.goal=build
                    and pass --image REGISTRY/jolm:TAG; see docs/guides/install.md. To run the manager outside the cluster \
                    instead, use 'jolm setup --crds-only' and 'jolm run'""");
        }
        ManagerDeploymentSettings all = choices.orElse(ManagerDeploymentSettings.DEFAULTS);
        if (all.network().packageApiPort() == all.network().healthPort()) {
            throw new InputException("--package-api-port and --health-port are both "
                    + all.network().healthPort() + "; change one of them");
        }
        if (all.network().isOnHost()
                && List.of(all.network().packageApiPort(), all.network().healthPort())
                        .contains(KUBELET_PORT)) {
            throw new InputException("--host-network: the kubelet has port " + KUBELET_PORT
                    + " on the node; choose another --package-api-port or --health-port");
        }
        return all;
    }
}
