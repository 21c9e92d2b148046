package dev.jolm.manager.packages;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.Pem;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;

/** Calls a package API on loopback directly, as the API server does, trusting only a CA bundle. */
public final class Caller {
    public record Reply(int code, String body, Map<String, List<String>> headers, X509Certificate server) {
        public JsonNode json() {
            return Json.parse(body);
        }

        public String header(String name) {
            return String.join(",", headers.getOrDefault(name, List.of()));
        }
    }

    private final int port;
    private final SSLSocketFactory tls;
    private final Map<String, String> headers;

    private Caller(int port, SSLSocketFactory tls, Map<String, String> headers) {
        this.port = port;
        this.tls = tls;
        this.headers = headers;
    }

    /** {@code caBundle} is in base 64; {@code identity} may be null. */
    public static Caller of(int port, String caBundle, CertificateKeyPair identity) throws GeneralSecurityException {
        SSLContext context = TlsContextFactory.create(
                identity,
                TlsContextFactory.trustManager(
                        Pem.certificates(new String(Base64.getDecoder().decode(caBundle), UTF_8))));
        return new Caller(port, context.getSocketFactory(), Map.of());
    }

    public Caller with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new Caller(port, tls, more);
    }

    public Reply get(String path) throws IOException {
        return send("GET", path, "");
    }

    public Reply send(String method, String path, String body) throws IOException {
        var request = (HttpsURLConnection)
                URI.create("https://127.0.0.1:" + port + path).toURL().openConnection(Proxy.NO_PROXY);
        request.setSSLSocketFactory(tls);
        // The certificate names the Service, which only an API server can dial.
        request.setHostnameVerifier((host, session) -> true);
        request.setRequestMethod(method);
        request.setRequestProperty("Accept", "application/json");
        request.setRequestProperty("Content-Type", "application/json");
        headers.forEach(request::setRequestProperty);
        request.setDoOutput(!body.isEmpty());
        request.connect();
        var server = (X509Certificate) request.getServerCertificates()[0];
        if (!body.isEmpty()) {
            request.getOutputStream().write(body.getBytes(UTF_8));
        }
        int code = request.getResponseCode();
        Map<String, List<String>> replied = new TreeMap<>(Comparator.nullsFirst(String.CASE_INSENSITIVE_ORDER));
        replied.putAll(request.getHeaderFields());
        try (InputStream in = code < 400 ? request.getInputStream() : request.getErrorStream()) {
            return new Reply(code, in == null ? "" : new String(in.readAllBytes(), UTF_8), replied, server);
        }
    }
}
