package dev.jolm.cli.signature;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.cli.options.SigningKeyReader;
import dev.jolm.cli.terminal.ExitCode;
import dev.jolm.cli.terminal.Terminal;
import dev.jolm.registry.signature.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "generate-key-pair",
        description = {
            "Create a key pair for signing images.",
            "The files are in cosign's format. The password comes from COSIGN_PASSWORD or a prompt."
        })
public final class GenerateKeyPairCommand implements Callable<Integer> {
    private final Terminal terminal;

    @Option(
            names = "--output-key-prefix",
            paramLabel = "PATH",
            description = "Write PATH.key and PATH.pub. Default: ${DEFAULT-VALUE}.")
    String prefix = "cosign";

    GenerateKeyPairCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Path privateFile = Path.of(prefix + ".key");
        Path publicFile = Path.of(prefix + ".pub");
        for (Path file : List.of(privateFile, publicFile)) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                throw new InputException(
                        SourceLocation.of(file), "it already exists", "move it, or use --output-key-prefix");
            }
        }
        SigningKey key = SigningKey.generate();
        String encrypted = key.encryptedPem(SigningKeyReader.newPassword());
        write(privateFile, encrypted, "rw-------");
        write(publicFile, key.publicKey().pem(), "rw-r--r--");
        terminal.note("Created key " + key.publicKey() + ". Keep " + privateFile + " secret, and name " + publicFile
                + " in a signature policy.");
        return ExitCode.DONE;
    }

    /** The permissions are set on creation, so that nobody else can open a private key in between. */
    private static void write(Path file, String text, String permissions) {
        try {
            if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions)));
            }
            Files.writeString(file, text);
        } catch (IOException e) {
            throw new InputException(
                    SourceLocation.of(file), "it cannot be written", "check that its directory exists and is writable");
        }
    }
}
