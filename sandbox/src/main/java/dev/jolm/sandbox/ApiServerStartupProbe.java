package dev.jolm.sandbox;

import dev.jolm.kube.KubeClient;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** An API server that is starting. Its probes time out quickly, and do not trust another server that took its port. */
final class ApiServerStartupProbe {
    private static final int PROBE_MILLIS = 2000;

    private final KubeClient kube;
    private final SSLSocketFactory tls;
    private final String token;

    ApiServerStartupProbe(KubeClient kube, SandboxCredentials credentials) {
        this.kube = kube;
        this.tls = credentials.clientTls().getSocketFactory();
        this.token = credentials.token(SandboxCredentials.ADMIN);
    }

    KubeClient kube() {
        return kube;
    }

    boolean acceptsCrds() {
        return passes("/readyz/poststarthook/crd-informer-synced") && passes("/readyz/informer-sync");
    }

    boolean isReady() {
        return passes("/readyz");
    }

    private boolean passes(String check) {
        try {
            var probe = (HttpsURLConnection)
                    URI.create(kube.server() + check).toURL().openConnection(Proxy.NO_PROXY);
            probe.setSSLSocketFactory(tls);
            probe.setConnectTimeout(PROBE_MILLIS);
            probe.setReadTimeout(PROBE_MILLIS);
            probe.setRequestProperty("Authorization", "Bearer " + token);
            boolean passed = probe.getResponseCode() == HttpURLConnection.HTTP_OK;
            // Read the whole body, so that the next probe can reuse the connection.
            try (InputStream body = passed ? probe.getInputStream() : probe.getErrorStream()) {
                if (body != null) {
                    body.readAllBytes();
                }
            }
            return passed;
        } catch (IOException notYet) {
            return false;
        }
    }
}
