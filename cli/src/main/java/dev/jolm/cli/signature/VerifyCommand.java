package dev.jolm.cli.signature;

import dev.jolm.api.InputException;
import dev.jolm.cli.options.RegistryOptions;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.ProgressIndicator;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageClient;
import dev.jolm.registry.oci.ImageReference;
import dev.jolm.registry.oci.RegistryCredentials;
import dev.jolm.registry.oci.RegistrySettings;
import dev.jolm.registry.oci.SignaturePolicy;
import dev.jolm.registry.oci.SignaturePolicyFile;
import dev.jolm.registry.oci.VerifiedSignature;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        sortOptions = false,
        description = {
            "Check the signatures of images against public keys or a policy.",
            "It reads both of cosign's formats, but no keyless signatures. Exits 1 if an image is rejected."
        })
public final class VerifyCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Parameters(arity = "1..*", paramLabel = "IMAGE", description = "Any image, by tag or digest.")
    List<String> names = new ArrayList<>();

    @Option(
            names = "--key",
            paramLabel = "FILE",
            description = "Accept this public key, instead of a policy. Repeatable.")
    List<Path> keyFiles = new ArrayList<>();

    @Mixin
    RegistryOptions registries;

    VerifyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        List<ImageReference> images =
                names.stream().map(RegistryOptions::reference).toList();
        ImageClient client = RegistryOptions.images(settings());
        RegistryCredentials credentials = RegistryOptions.userCredentials();
        int exitCode = ExitCode.DONE;
        for (ImageReference image : images) {
            try (ProgressIndicator unused = terminal.progress("Verifying " + image)) {
                terminal.print(client.verifyInRegistry(image, credentials)
                        .map(VerifiedSignature::describe)
                        .orElse(image + " was not verified, because the policy allows it unsigned"));
            } catch (RegistryException e) {
                terminal.error(String.valueOf(e.getMessage()));
                exitCode = ExitCode.FAILED;
            }
        }
        return exitCode;
    }

    private RegistrySettings settings() {
        RegistrySettings settings = registries.settings();
        if (keyFiles.isEmpty() != settings.signatures().isEnforced()) {
            throw new InputException("give either --key or --signature-policy");
        }
        return keyFiles.isEmpty()
                ? settings
                : settings.withSignatures(SignaturePolicy.requiring(keyFiles.stream()
                        .flatMap(file -> SignaturePolicyFile.readKeys(file).stream())
                        .toList()));
    }
}
