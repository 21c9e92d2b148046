package dev.jolm.cli.local;

import dev.jolm.cli.terminal.Terminal;
import dev.jolm.console.Console;
import picocli.CommandLine.Option;

/** The mixin for {@code --port} and {@code --no-browser}. */
final class ConsoleOptions {
    @Option(
            names = "--port",
            paramLabel = "N",
            description = "The console's port on 127.0.0.1. Default: any free port.")
    int port;

    @Option(names = "--no-browser", description = "Print the console's link without opening it.")
    boolean noBrowser;

    public int port() {
        return port;
    }

    /** The link is the command's result, so it is the only output on stdout. */
    public void announce(Console console, Terminal terminal) {
        terminal.note("The console is at this link. Anyone who has it can act as you, so keep it private.");
        terminal.print(console.link().toString());
        terminal.flush();
        if (!noBrowser) {
            BrowserLauncher.opener(System.getProperty("os.name", ""), System.getenv())
                    .ifPresent(program -> BrowserLauncher.open(program, console.singleUseLink(), terminal));
        }
    }
}
