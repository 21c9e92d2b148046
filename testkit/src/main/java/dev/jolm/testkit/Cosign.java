package dev.jolm.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/**
 * The real cosign, found on {@code PATH} as {@code cosign2} or {@code cosign3}. A test is skipped without it. The
 * transparency log, timestamping and TUF are off, so it contacts only the image's registry.
 */
public enum Cosign {
    V2("cosign2"),
    V3("cosign3");

    public static final String PASSWORD = "open sesame";

    private final String program;

    Cosign(String program) {
        this.program = program;
    }

    /** Writes {@code cosign.key} and {@code cosign.pub}. */
    public void generateKeyPair(Path directory) {
        run(directory, Stream.of("generate-key-pair"));
    }

    /** Converts a PEM private key to {@code cosign.key} and {@code cosign.pub}. */
    public void importKeyPair(Path directory, Path key) {
        run(directory, Stream.of("import-key-pair", "--key=" + key, "--output-key-prefix=cosign"));
    }

    /** Signs with the directory's {@code cosign.key}, in this version's default format. */
    public void sign(Path directory, String image) {
        signing(directory, "sign", image);
    }

    /** Attaches a signed scan result. */
    public void attest(Path directory, String image, Path predicate) {
        signing(directory, "attest", "--type=https://scan.invalid/v1", "--predicate=" + predicate, image);
    }

    /** The claims that the directory's {@code cosign.pub} verifies. Throws if there are none. */
    public String verify(Path directory, String image) {
        return run(directory, Stream.of("verify", "--key=cosign.pub", "--insecure-ignore-tlog", image));
    }

    private void signing(Path directory, String... arguments) {
        run(
                directory,
                Stream.of(
                                List.of(arguments),
                                List.of("--key=cosign.key", "--tlog-upload=false", "--use-signing-config=false"))
                        .flatMap(List::stream));
    }

    private String run(Path directory, Stream<String> arguments) {
        Optional<Path> binary = RegistryBinaryLocator.onPath(program);
        Assumptions.assumeTrue(
                binary.isPresent() || "true".equals(System.getenv("CI")), "this test needs " + program + " on PATH");
        var builder = new ProcessBuilder(
                Stream.concat(Stream.of(binary.map(Path::toString).orElse(program)), arguments)
                        .toList());
        builder.environment().clear();
        builder.environment().put("HOME", directory.toString());
        builder.environment().put("COSIGN_PASSWORD", PASSWORD);
        // Cosign 2 would otherwise ask Sigstore's TUF repository, even to verify with a key.
        builder.environment()
                .put("TUF_MIRROR", directory.resolve("no-tuf").toUri().toString());
        try {
            Process process = builder.directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(builder.command() + " failed:\n" + output);
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
