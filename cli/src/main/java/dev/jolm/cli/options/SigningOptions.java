package dev.jolm.cli.options;

import dev.jolm.registry.signature.SigningKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The mixin of the commands that can sign what they push. */
public final class SigningOptions {
    @Option(
            names = "--sign-key",
            paramLabel = "KEY",
            description = "Sign what is pushed. " + SigningKeyReader.DESCRIPTION)
    @Nullable
    String key;

    /** Call it before any slow work, because it may ask for a password. */
    public Optional<SigningKey> key() {
        return Optional.ofNullable(key).map(SigningKeyReader::read);
    }
}
