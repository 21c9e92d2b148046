package dev.jolm.cli.setup;

import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.client.setup.SetupProgressListener;

/** Prints object results to stdout, and everything else to stderr. */
record SetupProgressPrinter(Terminal terminal, ProgressIndicator progress) implements SetupProgressListener {
    @Override
    public void result(String line) {
        terminal.print(line);
    }

    @Override
    public void waiting(String activity) {
        progress.update(activity);
    }

    @Override
    public void warn(String text) {
        terminal.warn(text);
    }
}
