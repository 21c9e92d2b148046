package dev.jolm.cli.catalog;

import dev.jolm.api.InputException;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.ConfirmationPrompt;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.RegistryException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The mixin of the commands that could replace what was published. */
final class OverwriteConfirmation {
    /** What to do instead of dropping releases from a catalog. */
    static final String KEEP_RELEASES = "to keep its releases, name it as a source too";

    private static final int LINES_SHOWN = 30;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask before dropping or changing what is already there.")
    boolean yes;

    /**
     * Shows the losses, if there are any, and returns whether to go on.
     *
     * @throws InputException if there is no terminal to ask on
     */
    boolean allows(Terminal terminal, String target, List<String> losses, String remedy) {
        if (losses.isEmpty()) {
            return true;
        }
        terminal.warn("this drops or changes what " + target + " holds:");
        losses.stream().limit(LINES_SHOWN).forEach(line -> terminal.note("  " + line));
        if (losses.size() > LINES_SHOWN) {
            terminal.note("  ... and " + (losses.size() - LINES_SHOWN) + " more lines.");
        }
        boolean agreed = yes
                || ConfirmationPrompt.ask("Replace " + target + "?")
                        .orElseThrow(() -> new InputException(
                                "cannot ask for confirmation without a terminal, so " + target + " was not changed",
                                remedy + ", or add --yes to replace it"));
        if (!agreed) {
            terminal.note("Nothing was changed.");
        }
        return agreed;
    }

    /** Like {@link #allows}, for the losses that a function finds in what a tag holds. */
    boolean allowsPush(
            Terminal terminal,
            String image,
            RegistryOptions registries,
            Function<LocalCatalogInput, List<String>> losses,
            String remedy) {
        PublishedTag tag;
        try {
            tag = new PublishedTag(image, registries, terminal);
        } catch (RegistryException e) {
            if (!yes) {
                throw new RegistryException(
                        e.getMessage() + ". Nothing was pushed, because only --yes replaces a tag that cannot be read",
                        e);
            }
            terminal.warn("what the tag holds is unknown: " + e.getMessage());
            return true;
        }
        try (tag) {
            return allowsPush(terminal, image, tag, losses, remedy);
        }
    }

    /** For a tag that was looked up earlier, and must not have moved since. */
    boolean allowsPush(
            Terminal terminal,
            String image,
            PublishedTag tag,
            Function<LocalCatalogInput, List<String>> losses,
            String remedy) {
        boolean allowed = allows(terminal, image, find(terminal, tag, losses), remedy);
        if (allowed) {
            tag.requireUnmoved();
        }
        return allowed;
    }

    private static List<String> find(
            Terminal terminal, PublishedTag tag, Function<LocalCatalogInput, List<String>> losses) {
        Optional<LocalCatalogInput> held;
        try {
            held = tag.unpack();
        } catch (RegistryException e) {
            return List.of(OverwriteLosses.unreadable(String.valueOf(e.getMessage())));
        }
        try (ProgressIndicator unused = terminal.progress("Comparing with what the tag holds")) {
            return held.map(losses).orElse(List.of());
        }
    }
}
