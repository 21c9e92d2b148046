package dev.jolm.manager.v0.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.manager.certificate.ServingCertificate;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;

/**
 * Stands in for an operator's pod, which the sandbox does not run. The real API server calls it over TLS on loopback. It
 * refuses whatever it is asked to admit, marks what it converts, and lists the kind Gadget.
 */
public final class OperatorWebhookServer implements AutoCloseable {
    static final String REFUSAL = "refused by the operator";

    private final Tenant tenant;
    private final String service;
    private HttpsServer server;
    private final int port;
    private volatile String failingVersion = "";

    public OperatorWebhookServer(Tenant tenant, String deployment) throws IOException {
        this.tenant = tenant;
        this.service = deployment + "-service";
        this.server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        this.port = server.getAddress().getPort();
        server.setHttpsConfigurator(new HttpsConfigurator(context(new ServingCertificateIssuer(Instant.now())
                .issue(List.of("not-started"))
                .data())));
        server.start();
        createService();
        tenant.afterwards(this::close);
    }

    /** Makes the Service that jolm will merge into, so that it leads here. An uninstall deletes it. */
    void createService() {
        tenant.apply(
                "{apiVersion: v1, kind: Service, metadata: {name: %s, labels: {olm.managed: 'true'}}, spec: {type: ExternalName, externalName: localhost}}"
                        .formatted(service));
    }

    public int port() {
        return port;
    }

    /** @param version empty to convert to any again */
    void failConversionsTo(String version) {
        failingVersion = version;
    }

    /** Restarts with the certificate that is in the Secret now. */
    public void start() throws IOException {
        start(Json.textMap(
                tenant.get(BuiltInTypes.SECRET, service + "-cert").json().path("data")));
    }

    /** Restarts with the certificate in this data of a Secret. */
    public void start(Map<String, String> secret) throws IOException {
        SSLContext context = context(secret);
        close();
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(context));
        server.createContext("/", this::handle);
        // The API server opens spare connections, each of which holds a thread.
        server.setExecutor(task -> new Thread(task, "operator-server").start());
        server.start();
    }

    static List<Certificate> certificates(String base64) {
        try {
            return List.copyOf(CertificateFactory.getInstance("X.509")
                    .generateCertificates(
                            new ByteArrayInputStream(Base64.getDecoder().decode(base64))));
        } catch (GeneralSecurityException e) {
            throw new AssertionError(e);
        }
    }

    private static SSLContext context(Map<String, String> secret) {
        return TlsContextFactory.create(
                ServingCertificate.read(secret, List.of()).certifiedKey(), TlsContextFactory.TRUST_ALL);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            boolean review = exchange.getRequestMethod().equals("POST");
            if (!review && !path.matches("/apis/[^/]+/[^/]+")) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            JsonNode answer = review
                    ? review((ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody()))
                    : discovery(path.substring("/apis/".length()));
            // So that every call verifies the certificate anew.
            exchange.getResponseHeaders().add("Connection", "close");
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            byte[] body = answer.toString().getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private JsonNode review(ObjectNode review) {
        JsonNode request = review.remove("request");
        ObjectNode response =
                review.putObject("response").put("uid", request.path("uid").asText());
        if (request.has("objects")) {
            request.get("objects")
                    .forEach(object -> response.withArrayProperty("convertedObjects")
                            .add(convert(
                                    (ObjectNode) object,
                                    request.get("desiredAPIVersion").asText())));
            boolean fails = request.get("desiredAPIVersion").asText().endsWith("/" + failingVersion);
            response.putObject("result").put("status", fails ? "Failure" : "Success");
        } else {
            response.put("allowed", false).putObject("status").put("message", REFUSAL);
        }
        return review;
    }

    /** What v1beta1 calls {@code spec.legs}, the other versions call {@code spec.size}. */
    private static ObjectNode convert(ObjectNode object, String apiVersion) {
        boolean beta = apiVersion.endsWith("/v1beta1");
        if (object.get("spec") instanceof ObjectNode spec && spec.has(beta ? "size" : "legs")) {
            spec.set(beta ? "legs" : "size", spec.remove(beta ? "size" : "legs"));
        }
        return object.put("apiVersion", apiVersion).put("converted", true);
    }

    private static JsonNode discovery(String apiVersion) {
        return Yaml.object(
                "{apiVersion: v1, kind: APIResourceList, groupVersion: %s, resources: [{name: gadgets, singularName: gadget, kind: Gadget, namespaced: true, verbs: [get]}]}"
                        .formatted(apiVersion));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
