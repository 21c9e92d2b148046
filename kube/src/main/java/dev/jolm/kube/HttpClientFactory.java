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
 * Makes HTTP clients that offer ChaCha20 first, and the JDK's other ciphers after it. Without the optimising compiler,
 * which the manager does without, AES-GCM is several times slower.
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
            throw new IllegalStateException("this Java has no TLS", e);
        }
    }
}
