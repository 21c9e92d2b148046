package dev.jolm.cli.options;

import dev.jolm.api.InputException;
import dev.jolm.api.TextFileReader;
import dev.jolm.registry.signature.SigningKey;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a private key and its password as cosign does. */
public final class SigningKeyReader {
    /** The help text for a key option. */
    public static final String DESCRIPTION =
            "A private key's file, or env://VARIABLE. Its password comes from COSIGN_PASSWORD or a prompt.";

    private static final String PASSWORD_VARIABLE = "COSIGN_PASSWORD";
    private static final String FROM_VARIABLE = "env://";
    private static final int MAX_BYTES = 100 << 10;

    private SigningKeyReader() {}

    /** @throws InputException if the key or its password is missing or wrong */
    public static SigningKey read(String source) {
        if (source.contains("-----")) {
            throw new InputException(
                    "a private key must not be on the command line; name its file, or use env://VARIABLE");
        }
        try {
            return SigningKey.parse(text(source), () -> password("Password for " + source + ": "));
        } catch (InputException e) {
            throw InputException.about("key '" + source + "'", e.message(), e);
        }
    }

    /** A typed password is asked for twice. */
    public static String newPassword() {
        String password = password("Password for the private key: ");
        if (!password.equals(password("The same password again: "))) {
            throw new InputException("the passwords differ; try again");
        }
        return password;
    }

    private static String text(String source) {
        if (source.startsWith(FROM_VARIABLE)) {
            return Optional.ofNullable(System.getenv(source.substring(FROM_VARIABLE.length())))
                    .orElseThrow(() -> new InputException("the variable is not set", "set it to the key's PEM text"));
        }
        if (source.contains("://")) {
            throw new InputException("jolm cannot use a key service", "name a file, or sign with cosign");
        }
        try (InputStream in = Files.newInputStream(Path.of(source))) {
            return TextFileReader.decode(in.readNBytes(MAX_BYTES));
        } catch (IOException e) {
            throw new InputException(
                    "the file cannot be read", "check the path, or create a key with 'jolm generate-key-pair'");
        }
    }

    @SuppressWarnings("SystemConsoleNull")
    private static String password(String prompt) {
        return Optional.ofNullable(System.getenv(PASSWORD_VARIABLE))
                .or(() -> Optional.ofNullable(System.console())
                        .map(console -> console.readPassword("%s", prompt))
                        .map(String::new))
                .orElseThrow(() -> new InputException(
                        "there is no terminal to ask for the key's password",
                        "set " + PASSWORD_VARIABLE + ", which may be empty"));
    }
}
