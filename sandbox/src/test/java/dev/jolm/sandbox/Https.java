package dev.jolm.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.security.cert.CertificateException;
import java.util.Base64;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;

/** Requests that {@code Kube} does not make, with the credentials in a sandbox's kubeconfig. */
final class Https {
    private Https() {}

    static JsonNode get(Sandbox sandbox, String path, String accept) throws IOException {
        JsonNode config = Yaml.object(Files.readString(sandbox.kubeconfig()));
        byte[] authority = Base64.getDecoder()
                .decode(config.at("/clusters/0/cluster/certificate-authority-data")
                        .asText());
        var request = (HttpsURLConnection)
                URI.create(sandbox.kube().server() + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setSSLSocketFactory(trusting(new String(authority, UTF_8)).getSocketFactory());
        request.setRequestProperty(
                "Authorization", "Bearer " + config.at("/users/0/user/token").asText());
        request.setRequestProperty("Accept", accept);
        try (InputStream body = request.getInputStream()) {
            return Json.MAPPER.readTree(body);
        }
    }

    private static SSLContext trusting(String pem) throws IOException {
        try {
            return TlsContextFactory.trusting(Pem.certificates(pem));
        } catch (CertificateException e) {
            throw new IOException(e);
        }
    }
}
