package dev.jolm.net.tls;

import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Makes TLS contexts and trust managers from keys and certificates in memory. */
public final class TlsContextFactory {
    /** Accepts any certificate. The handshake then proves only that the peer holds the certificate's key. */
    public static final X509TrustManager TRUST_ALL = new TrustAll();

    private TlsContextFactory() {}

    /** For a client that trusts only these CAs, and has no certificate of its own. */
    public static SSLContext trusting(List<X509Certificate> authorities) {
        return create(null, trustManager(authorities));
    }

    public static SSLContext create(@Nullable CertificateKeyPair identity, X509TrustManager trust) {
        try {
            KeyStore store = emptyKeyStore();
            char[] password = {};
            if (identity != null) {
                store.setKeyEntry(
                        "identity", identity.key(), password, identity.chain().toArray(X509Certificate[]::new));
            }
            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(store, password);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw unavailable(e);
        }
    }

    public static X509TrustManager trustManager(List<X509Certificate> authorities) {
        try {
            KeyStore store = emptyKeyStore();
            for (X509Certificate authority : authorities) {
                store.setCertificateEntry("ca-" + store.size(), authority);
            }
            return trustManagerOf(store);
        } catch (GeneralSecurityException | IOException e) {
            throw unavailable(e);
        }
    }

    /** The CAs of the operating system, and those in Java's own trust store. */
    public static List<X509Certificate> systemAuthorities(Map<String, String> environment)
            throws GeneralSecurityException {
        return Stream.concat(
                        OperatingSystemCaReader.read(environment).stream(),
                        Stream.of(trustManagerOf(null).getAcceptedIssuers()))
                .distinct()
                .toList();
    }

    private static X509TrustManager trustManagerOf(@Nullable KeyStore store) throws GeneralSecurityException {
        var factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** Uses JKS, because PKCS #12 spends thousands of rounds encrypting a key that never leaves memory. */
    private static KeyStore emptyKeyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static IllegalStateException unavailable(Exception cause) {
        return new IllegalStateException("this Java runtime cannot set up TLS", cause);
    }

    private static final class TrustAll extends X509ExtendedTrustManager {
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
