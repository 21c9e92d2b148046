package dev.jolm.cli.options;

import dev.jolm.cli.terminal.Terminal;
import dev.jolm.engine.convert.ConvertedBundle;
import picocli.CommandLine.Option;

/** The mixin of every command that subscribes to a package, or previews that. */
public final class ConvertOption {
    @Option(
            names = "--convert-removed-apis",
            description = "Convert bundles that use APIs that Kubernetes has removed, or that declare no install mode.")
    boolean wanted;

    public boolean isWanted() {
        return wanted;
    }

    /** Says what conversion cannot do, if it is wanted. */
    public void caution(Terminal terminal) {
        if (wanted) {
            terminal.warn("only manifests are converted: " + ConvertedBundle.CAUTION);
        }
    }
}
