package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageBuildInput;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.signature.SigningKey;
import java.util.Optional;

/** The image that a command pushes to. The constructor validates it, before any slow work. */
public final class ImagePusher {
    /** The help text for an IMAGE parameter. */
    public static final String DESCRIPTION =
            "IMAGE is REGISTRY/REPOSITORY:TAG. Uses your docker and podman credentials.";

    private final ImageReference image;
    private final ImageClient imageClient;
    private final Optional<SigningKey> key;

    /** The registry is required, so that a forgotten argument does not publish anything to Docker Hub. */
    public ImagePusher(String name, RegistryOptions registries, SigningOptions signing) {
        if (!ImageReference.namesRegistry(name)) {
            throw new InputException("'" + name
                    + "' does not include a registry; give the image to push last, as REGISTRY/REPOSITORY:TAG");
        }
        this.image = RegistryOptions.reference(name);
        if (image.isPinned()) {
            throw new InputException(
                    "'" + name + "' has a digest, but the digest depends on what is pushed; use a tag instead");
        }
        this.imageClient = registries.images();
        this.key = signing.key();
    }

    /** Prints only the image's digest reference on stdout. */
    public void push(ImageBuildInput content, String what, Terminal terminal) {
        ImageReference pinned;
        try (ProgressIndicator unused = terminal.progress("Pushing " + image)) {
            pinned = imageClient.push(image, RegistryOptions.userCredentials(), content, key);
        }
        terminal.note("Pushed " + what + " to " + image);
        key.ifPresent(signer -> terminal.note("Signed it with key " + signer.publicKey()));
        terminal.print(pinned.toString());
    }
}
