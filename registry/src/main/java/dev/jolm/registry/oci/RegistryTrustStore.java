package dev.jolm.registry.oci;

import dev.jolm.api.InputException;
import dev.jolm.api.TextFileReader;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.registry.RegistryException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.X509TrustManager;

/** The CAs that registries are verified against: the operating system's, Java's own, and those of {@code --registry-ca}. */
public final class RegistryTrustStore {
    private static final int MAX_FILE_BYTES = 4 << 20;

    private RegistryTrustStore() {}

    /**
     * The certificates in a PEM file, or in the {@code .crt} and {@code .pem} files of a directory. Keys are omitted.
     */
    public static String readPem(Path path) {
        var pem = new StringBuilder();
        try (Stream<Path> files =
                Files.isDirectory(path) ? Files.list(path).filter(RegistryTrustStore::isPem) : Stream.of(path)) {
            for (Path file : files.sorted().toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    String text = TextFileReader.decode(in.readNBytes(MAX_FILE_BYTES));
                    if (!text.isBlank() && !text.contains("-----BEGIN ")) {
                        throw new InputException(
                                "the registry CA " + file
                                        + " contains no certificate in PEM form; convert a DER file with openssl x509 -inform der");
                    }
                    Pem.certificateBlocks(text)
                            .forEach(block -> pem.append(block).append('\n'));
                }
            }
        } catch (IOException e) {
            throw new InputException(
                    "the registry CA " + path + " cannot be read; check the path and its permissions", e);
        }
        if (pem.isEmpty()) {
            throw new InputException(
                    "the registry CA " + path + " contains no certificate; use a PEM file or a directory of them");
        }
        return pem.toString();
    }

    static List<X509Certificate> read(List<Path> paths) {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Path path : paths) {
            try {
                certificates.addAll(Pem.certificates(readPem(path)));
            } catch (InputException e) {
                throw new RegistryException(String.valueOf(e.getMessage()), e);
            } catch (CertificateException e) {
                throw new RegistryException(
                        "the registry CA " + path + " contains a malformed certificate; export it again as PEM", e);
            }
        }
        return certificates;
    }

    static X509TrustManager systemAnd(List<X509Certificate> extra, Map<String, String> environment) {
        try {
            return TlsContextFactory.trustManager(
                    Stream.concat(extra.stream(), TlsContextFactory.systemAuthorities(environment).stream())
                            .toList());
        } catch (GeneralSecurityException e) {
            throw new RegistryException("cannot set up TLS: " + e.getMessage() + "; check Java's trust store", e);
        }
    }

    private static boolean isPem(Path file) {
        return Files.isRegularFile(file)
                && (file.toString().endsWith(".crt") || file.toString().endsWith(".pem"));
    }
}
