package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageContent;
import dev.jolm.registry.oci.ImageReference;

/** The image that a command pushes to. It is checked when it is made, before any long work. */
public final class ImageTargetOption {
    /** For the help of an IMAGE parameter. */
    public static final String DESCRIPTION =
            "IMAGE is REGISTRY/REPOSITORY:TAG. The logins of docker and podman are used.";

    private final ImageReference image;
    private final ImageClient imageClient;

    /** A registry must be named, so that a forgotten argument does not publish anything on Docker Hub. */
    public ImageTargetOption(String name, RegistryOptions registries) {
        if (!ImageReference.namesRegistry(name)) {
            throw new InputException(
                    "'" + name + "' names no registry; give the image to push last, as REGISTRY/REPOSITORY:TAG");
        }
        this.image = RegistryOptions.reference(name);
        if (image.isPinned()) {
            throw new InputException(
                    "'" + name + "' has a digest, but that follows from what is pushed; give a tag instead");
        }
        this.imageClient = registries.images();
    }

    /** Prints the image's name by digest, and nothing else, on stdout. */
    public void push(ImageContent content, String what, Terminal terminal) {
        ImageReference pinned;
        try (ProgressIndicator unused = terminal.progress("Pushing " + image)) {
            pinned = imageClient.push(image, RegistryOptions.userCredentials(), content);
        }
        terminal.note("Pushed " + what + " to " + image);
        terminal.print(pinned.toString());
    }
}
