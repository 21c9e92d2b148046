package dev.jolm.cli.catalog;

import dev.jolm.catalog.source.LocalCatalogInput;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.TempDirectory;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import java.util.Optional;

/** What a tag holds before a push replaces it. */
final class PublishedTag implements AutoCloseable {
    private final ImageReference image;
    private final ImageClient client;
    private final RegistryCredentials credentials = RegistryOptions.userCredentials();
    private final Terminal terminal;
    private final Optional<String> digest;
    private final TempDirectory scratch;

    /** @throws RegistryException if the registry does not say whether the tag exists */
    PublishedTag(String name, RegistryOptions registries, Terminal terminal) {
        this.image = RegistryOptions.reference(name);
        this.client = registries.images();
        this.terminal = terminal;
        try (ProgressIndicator unused = terminal.progress("Looking up " + image)) {
            this.digest = client.digestToReplace(image, credentials);
        }
        this.scratch = new TempDirectory();
    }

    boolean exists() {
        return digest.isPresent();
    }

    /** Its files, until this is closed. Empty if there is no such tag. */
    Optional<LocalCatalogInput> unpack() {
        try (ProgressIndicator unused = terminal.progress("Reading " + image)) {
            return digest.map(held -> client.unpack(
                    image.pinned(held), credentials, scratch.path().resolve("image")));
        }
    }

    /** Registries cannot make a push conditional, so this narrows the race with another publisher but cannot end it. */
    void requireUnmoved() {
        if (!client.digestToReplace(image, credentials).equals(digest)) {
            throw new RegistryException(
                    "someone else pushed to " + image + " meanwhile, so nothing was pushed; run the command again");
        }
    }

    @Override
    public void close() {
        scratch.close();
    }
}
