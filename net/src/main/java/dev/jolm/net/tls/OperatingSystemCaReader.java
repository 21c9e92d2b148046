package dev.jolm.net.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the CAs that the operating system trusts, which most Java runtimes ignore. As in OpenSSL and Go, they are in one
 * bundle file and in directories, and what cannot be read is skipped.
 */
final class OperatingSystemCaReader {
    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final String DIRECTORIES = "/etc/ssl/certs:/etc/pki/tls/certs";
    private static final List<String> BUNDLES = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    private OperatingSystemCaReader() {}

    /** @param environment its {@code SSL_CERT_FILE} replaces the bundle, and its {@code SSL_CERT_DIR} the directories */
    static List<X509Certificate> read(Map<String, String> environment) {
        Stream<Path> bundle = variable("SSL_CERT_FILE", environment).map(List::of).orElse(BUNDLES).stream()
                .map(Path::of)
                .filter(Files::isRegularFile)
                .limit(1);
        Stream<Path> others = Stream.of(variable("SSL_CERT_DIR", environment)
                        .orElse(DIRECTORIES)
                        .split(":"))
                .filter(directory -> !directory.isEmpty())
                .flatMap(directory -> files(Path.of(directory)));
        return Stream.concat(bundle, others)
                .flatMap(OperatingSystemCaReader::blocks)
                .distinct()
                .flatMap(OperatingSystemCaReader::parse)
                .toList();
    }

    private static Optional<String> variable(String name, Map<String, String> environment) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    private static Stream<Path> files(Path directory) {
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(Files::isRegularFile).toList().stream();
        } catch (IOException | UncheckedIOException unreadable) {
            return Stream.empty();
        }
    }

    private static Stream<String> blocks(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Pem.certificateBlocks(new String(in.readNBytes(MAX_FILE_BYTES), ISO_8859_1)).stream();
        } catch (IOException unreadable) {
            return Stream.empty();
        }
    }

    private static Stream<X509Certificate> parse(String block) {
        try {
            return Pem.certificates(block).stream();
        } catch (CertificateException malformed) {
            return Stream.empty();
        }
    }
}
