package dev.jolm.kube;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.TlsVersion;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.net.http.HttpClient;
import java.security.NoSuchAlgorithmException;
import java.util.Comparator;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * Creates HTTP clients that prefer ChaCha20 to the JDK's other ciphers. The manager runs without the optimizing
 * compiler, which makes AES-GCM several times slower.
 */
final class HttpClientFactory extends JdkHttpClientFactory {
    private final Config config;

    HttpClientFactory(Config config) {
        this.config = config;
    }

    @Override
    protected void additionalConfig(HttpClient.Builder builder) {
        builder.sslParameters(new SSLParameters(
                Stream.of(defaultCiphers())
                        .sorted(Comparator.comparing(cipher -> !cipher.contains("CHACHA20")))
                        .toArray(String[]::new),
                Stream.of(config.getTlsVersions()).map(TlsVersion::javaName).toArray(String[]::new)));
    }

    private static String[] defaultCiphers() {
        try {
            return SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("this Java runtime does not support TLS", e);
        }
    }
}
