package dev.jolm.cli.change;

import dev.jolm.cli.terminal.Terminal;

/** Prints what continues in the cluster, if Ctrl-C or SIGTERM ends the command before this is closed. */
final class CtrlCNoticePrinter implements AutoCloseable {
    private final Thread hook;

    CtrlCNoticePrinter(Terminal terminal, String words) {
        hook = new Thread(() -> terminal.note("\n" + words));
        Runtime.getRuntime().addShutdownHook(hook);
    }

    @Override
    public void close() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            // The JVM is shutting down, and the hook is already running.
        }
    }
}
