package dev.jolm.cli.local;

import dev.jolm.cli.options.KubeconfigOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ShutdownSignalHandler;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.console.Console;
import dev.jolm.kube.KubeClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "console",
        sortOptions = false,
        description = {
            "Serve the web console on this machine, until Ctrl-C.",
            "The console uses the permissions of your kubeconfig."
        })
public final class ConsoleCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Mixin
    ConsoleOptions options;

    @Mixin
    KubeconfigOptions cluster;

    ConsoleCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        try (KubeClient kube = cluster.connect();
                Console console = Console.start(kube, options.port(), "");
                var stop = new ShutdownSignalHandler()) {
            options.announce(console, terminal);
            terminal.note("Connected to " + kube.server() + ". Press Ctrl-C to stop.");
            stop.await();
        }
        return ExitCode.DONE;
    }
}
