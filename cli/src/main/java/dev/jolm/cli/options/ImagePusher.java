package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageBuildInput;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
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
        key.ifPresent(signer -> registries.willSign(image, signer.publicKey()));
    }

    /** Prints only the image's digest reference on stdout. */
    public void push(ImageBuildInput content, String what, Terminal terminal) {
        RegistryCredentials credentials = RegistryOptions.userCredentials();
        ImageReference pinned;
        boolean losesSignature;
        try (ProgressIndicator unused = terminal.progress("Pushing " + image)) {
            boolean wasSigned = key.isEmpty() && imageClient.looksSigned(image, credentials);
            pinned = imageClient.push(image, credentials, content, key);
            losesSignature = wasSigned && !imageClient.looksSigned(pinned, credentials);
        }
        terminal.note("Pushed " + what + " to " + image);
        key.ifPresent(signer -> terminal.note("Signed it with key " + signer.publicKey()));
        if (losesSignature) {
            terminal.warn(image
                    + " was signed and now is not, so clusters that verify it will reject it; run 'jolm sign --key KEY "
                    + pinned + "', and next time add --sign-key");
        }
        terminal.print(pinned.toString());
    }
}
