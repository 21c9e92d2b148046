package dev.jolm.cli.options;

import dev.jolm.cli.terminal.Terminal;
import dev.jolm.engine.convert.ConvertedBundle;
import picocli.CommandLine.Option;

/** The mixin for commands that subscribe to a package or preview a Subscription. */
public final class ConvertRemovedApisOption {
    @Option(
            names = "--convert-removed-apis",
            description = "Convert bundles that use removed Kubernetes APIs or declare no install mode.")
    boolean wanted;

    public boolean isWanted() {
        return wanted;
    }

    /** Warns about the limits of conversion, if it is enabled. */
    public void warnIfEnabled(Terminal terminal) {
        if (wanted) {
            terminal.warn("only manifests are converted: " + ConvertedBundle.CAUTION);
        }
    }
}
