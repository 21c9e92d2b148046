package dev.jolm.cli.catalog;

import dev.jolm.catalog.CatalogLoadResult;
import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.TempDirectory;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Mixin;

/** The mixin of a command that replaces one catalog image with another, under the same rules as a push. */
public final class CatalogReplacementOptions {
    @Mixin
    OverwriteConfirmation confirmation;

    /** An image, pinned by digest, and the client that can read it. */
    public record Stored(ImageClient client, ImageReference image) {
        private LocalCatalogInput unpack(Path directory) {
            return client.unpack(image, RegistryOptions.userCredentials(), directory);
        }
    }

    /** What the replacement drops or changes, as lines to show. */
    public static List<String> losses(Stored old, Stored replacement, CatalogLoadResult replacementContent) {
        try (var scratch = new TempDirectory()) {
            Path files = replacement.unpack(scratch.path().resolve("new")).path();
            try {
                return OverwriteLosses.ofCatalogImage(
                        old.unpack(scratch.path().resolve("old")), replacementContent, files);
            } catch (RegistryException e) {
                return List.of(OverwriteLosses.unreadable(String.valueOf(e.getMessage())));
            }
        }
    }

    /**
     * Shows the losses, if there are any, and returns whether to go on. A dry run asks nothing.
     *
     * @throws InputException if there is no terminal to ask on
     */
    public boolean allows(Terminal terminal, String target, List<String> losses, String remedy, boolean dryRun) {
        confirmation.yes |= dryRun;
        return confirmation.allows(terminal, target, losses, remedy);
    }
}
