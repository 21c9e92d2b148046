package dev.jolm.cli.setup;

import dev.jolm.cli.options.DurationConverter;
import dev.jolm.cli.setup.UpstreamChangeOptions.Result;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.takeover.UpstreamChangePlan;
import dev.jolm.client.takeover.UpstreamManifests;
import dev.jolm.client.takeover.UpstreamOlmHandBack;
import dev.jolm.kube.KubeClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "hand-back", description = "Replace jolm with upstream OLM, without restarting operators.")
public final class HandBackCommand implements Callable<Integer> {
    private static final String RECOVERY =
            "Operators keep running. Run this command again to finish, or 'jolm setup --take-over --image REF' to return to jolm.";

    private final Terminal terminal;

    @Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            required = true,
            description = "Upstream's manifests, such as crds.yaml and olm.yaml of its release. Repeatable.")
    List<Path> files = new ArrayList<>();

    @Option(names = "--force", description = "Go ahead although upstream may restart or fail an operator.")
    boolean force;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            converter = DurationConverter.class,
            description = "How long to wait for jolm to stop, and for upstream to start. Default: 5m.")
    Duration timeout = Duration.ofMinutes(5);

    @Mixin
    UpstreamChangeOptions options;

    HandBackCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws InterruptedException {
        UpstreamManifests manifests = UpstreamManifests.read(files);
        try (KubeClient kube = options.cluster.connect()) {
            var handBack = new UpstreamOlmHandBack(kube, manifests);
            UpstreamChangePlan plan = handBack.plan();
            options.show(terminal, plan);
            if (!plan.risks().isEmpty() && !force) {
                return options.report(
                        terminal,
                        plan,
                        Result.Refused,
                        "upstream may restart or fail an operator, so nothing was changed; follow the warnings above, or add --force");
            }
            Optional<Result> stopped = options.stops("Remove jolm and start upstream OLM?");
            if (stopped.isPresent()) {
                return options.report(terminal, plan, stopped.get(), "Nothing was changed.");
            }
            try (ProgressIndicator progress = terminal.progress("Handing back")) {
                handBack.execute(plan, UpstreamChangeOptions.listener(terminal, progress), timeout);
            } catch (TimeoutException e) {
                return options.report(terminal, plan, Result.TimedOut, e.getMessage() + ". " + RECOVERY);
            } catch (RuntimeException e) {
                terminal.note(RECOVERY);
                throw e;
            }
            return options.report(terminal, plan, Result.Succeeded, "jolm is removed, and upstream OLM is running.");
        }
    }
}
