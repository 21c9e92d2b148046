package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;

/** Which certificates a registry may show. */
final class Trust {
    private Trust() {}

    /** The certificates in PEM files, and in the {@code .crt} and {@code .pem} files of folders. */
    static List<Certificate> read(List<Path> paths) {
        List<Certificate> certificates = new ArrayList<>();
        for (Path path : paths) {
            int before = certificates.size();
            try (Stream<Path> files =
                    Files.isDirectory(path) ? Files.list(path).filter(Trust::isPem) : Stream.of(path)) {
                for (Path file : files.toList()) {
                    byte[] pem = Files.readAllBytes(file);
                    certificates.addAll(CertificateFactory.getInstance("X.509").generateCertificates(withoutBom(pem)));
                }
            } catch (IOException e) {
                throw new RegistryException(
                        "cannot read the registry CA " + path + "; check the path and its permissions", e);
            } catch (CertificateException e) {
                throw new RegistryException("the registry CA " + path + " must hold only certificates, in PEM", e);
            }
            if (certificates.size() == before) {
                throw new RegistryException("the registry CA " + path + " holds no certificate; give a PEM file");
            }
        }
        return certificates;
    }

    static SSLContext systemAnd(List<Certificate> extra) {
        try {
            if (extra.isEmpty()) {
                return SSLContext.getDefault();
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            List<Certificate> trusted = new ArrayList<>(extra);
            Collections.addAll(trusted, ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers());
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate certificate : trusted) {
                store.setCertificateEntry("ca" + store.size(), certificate);
            }
            factory.init(store);
            return context(factory.getTrustManagers());
        } catch (GeneralSecurityException | IOException e) {
            throw new RegistryException("cannot set up TLS: " + e.getMessage() + "; check Java's trust store", e);
        }
    }

    /** For hosts that the administrator has named as insecure. */
    static SSLContext anyone() {
        return context(new Unchecked());
    }

    private static SSLContext context(TrustManager... managers) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, managers, null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime lacks TLS", e);
        }
    }

    private static boolean isPem(Path file) {
        return Files.isRegularFile(file)
                && (file.toString().endsWith(".crt") || file.toString().endsWith(".pem"));
    }

    private static InputStream withoutBom(byte[] pem) {
        int start = pem.length >= 3 && pem[0] == (byte) 0xEF ? 3 : 0;
        return new ByteArrayInputStream(pem, start, pem.length - start);
    }

    private static final class Unchecked extends X509ExtendedTrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, Socket socket) {}

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type, SSLEngine engine) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
