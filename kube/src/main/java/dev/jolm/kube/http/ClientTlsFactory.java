package dev.jolm.kube.http;

import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509ExtendedKeyManager;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Sets up TLS to a server. As in kubectl, the same settings apply to an HTTPS proxy. */
final class ClientTlsFactory extends SslContextFactory.Client {
    private final ServerEndpoint endpoint;
    private volatile SSLContext context;

    ClientTlsFactory(ServerEndpoint endpoint) {
        this.endpoint = endpoint;
        this.context = newContext(endpoint, Optional.empty());
        setSslContext(context);
    }

    /** Applies to new connections. They get a new context, so that none resumes the last certificate's session. */
    void present(Optional<ClientCertificate> certificate) {
        context = newContext(endpoint, certificate);
    }

    @Override
    public SSLEngine newSSLEngine(String host, int port) {
        String name = endpoint.tlsServerName().isEmpty() ? host : endpoint.tlsServerName();
        SSLEngine engine = context.createSSLEngine(name, port);
        engine.setUseClientMode(true);
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        if (name.matches("[a-zA-Z]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?")) {
            // Java sends only names with a dot by itself.
            parameters.setServerNames(List.of(new SNIHostName(name)));
        }
        // The manager runs without the optimizing compiler, which makes AES-GCM several times slower.
        parameters.setCipherSuites(Stream.of(parameters.getCipherSuites())
                .sorted(Comparator.comparing(cipher -> !cipher.contains("CHACHA20")))
                .toArray(String[]::new));
        engine.setSSLParameters(parameters);
        return engine;
    }

    private static SSLContext newContext(ServerEndpoint endpoint, Optional<ClientCertificate> certificate) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    certificate.stream().map(SingleKeyManager::new).toArray(KeyManager[]::new),
                    new TrustManager[] {endpoint.trust()},
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("this Java runtime cannot set up TLS", e);
        }
    }

    /** Java's key managers withhold a certificate whose issuer the server does not list, and so connect anonymously. */
    private static final class SingleKeyManager extends X509ExtendedKeyManager {
        private static final String ALIAS = "user";

        private final ClientCertificate certificate;

        SingleKeyManager(ClientCertificate certificate) {
            this.certificate = certificate;
        }

        @Override
        public String chooseEngineClientAlias(String[] keyTypes, Principal[] issuers, SSLEngine engine) {
            return ALIAS;
        }

        @Override
        public String chooseClientAlias(String[] keyTypes, Principal[] issuers, Socket socket) {
            return ALIAS;
        }

        @Override
        public String[] getClientAliases(String keyType, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return certificate.chain().toArray(X509Certificate[]::new);
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return certificate.key();
        }

        @Override
        public String[] getServerAliases(String keyType, Principal[] issuers) {
            throw new UnsupportedOperationException();
        }

        @Override
        public String chooseServerAlias(String keyType, Principal[] issuers, Socket socket) {
            throw new UnsupportedOperationException();
        }
    }
}
