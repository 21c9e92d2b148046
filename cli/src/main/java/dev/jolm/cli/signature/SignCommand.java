package dev.jolm.cli.signature;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.options.SigningKeyReader;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.signature.SigningKey;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sign",
        sortOptions = false,
        description = {
            "Sign images in a registry, and print their digest references.",
            "The signatures are in both of cosign's formats. Nothing is sent to a transparency log."
        })
public final class SignCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(
            arity = "1..*",
            paramLabel = "IMAGE",
            description = "REGISTRY/REPOSITORY@DIGEST, or a tag to sign what it names now.")
    List<String> names = new ArrayList<>();

    @Option(names = "--key", required = true, paramLabel = "KEY", description = SigningKeyReader.DESCRIPTION)
    String keySource = "";

    @Mixin
    RegistryOptions registries;

    SignCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<ImageReference> images = names.stream().map(SignCommand::reference).toList();
        ImageClient client = registries.images();
        RegistryCredentials credentials = RegistryOptions.userCredentials();
        SigningKey key = SigningKeyReader.read(keySource);
        for (ImageReference image : images) {
            ImageReference signed;
            try (ProgressIndicator unused = terminal.progress("Signing " + image)) {
                signed = client.sign(image, credentials, key);
            }
            terminal.note("Signed " + image + " with key " + key.publicKey());
            terminal.print(signed.toString());
        }
        return ExitCode.DONE;
    }

    /** The registry is required, so that a stray argument does not write to Docker Hub. */
    private static ImageReference reference(String name) {
        if (!ImageReference.namesRegistry(name)) {
            throw new InputException("'" + name + "' does not include a registry; use REGISTRY/REPOSITORY@DIGEST");
        }
        return RegistryOptions.reference(name);
    }
}
