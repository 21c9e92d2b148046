package dev.jolm.cli.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.concurrent.Executors;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/**
 * A whole operator, which runs in a pod on top of jolm's image. It answers each Greeting in its status, and converts
 * between v1's {@code spec.name} and v2's {@code spec.recipient}. Only this one class file goes into the image.
 */
final class GreeterOperator {
    static final ApiType V1 = ApiType.namespaced("e2e.jolm.dev/v1", "Greeting", "greetings");
    static final ApiType V2 = ApiType.namespaced("e2e.jolm.dev/v2", "Greeting", "greetings");

    private GreeterOperator() {}

    public static void main(String[] args) throws Exception {
        Path certificates = Path.of(args.length > 1 ? args[1] : "/tmp/k8s-webhook-server/serving-certs");
        HttpsServer server = HttpsServer.create(new InetSocketAddress(9443), 0);
        // A release with no webhook has no certificate, and listens only for its readiness probe.
        server.setHttpsConfigurator(
                new HttpsConfigurator(Files.exists(certificates) ? tls(certificates) : SSLContext.getDefault()));
        server.createContext("/convert", GreeterOperator::review);
        server.setExecutor(Executors.newCachedThreadPool());
        KubeClient kube = KubeClient.connect(null, null);
        kube.watch(V1, ListOptions.ALL, greeting -> {
            String message = "Hello " + greeting.text("/spec/name") + ", from " + args[0];
            if (!message.equals(greeting.text("/status/message"))) {
                kube.replaceStatus(V1, greeting, Json.object().put("message", message));
            }
        });
        server.start();
    }

    private static void review(HttpExchange exchange) throws IOException {
        try (exchange) {
            var review = (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody());
            JsonNode request = review.remove("request");
            ObjectNode response = review.putObject("response").set("uid", request.path("uid"));
            response.putObject("result").put("status", "Success");
            for (JsonNode object : request.path("objects")) {
                response.withArrayProperty("convertedObjects")
                        .add(convert(
                                (ObjectNode) object,
                                request.path("desiredAPIVersion").asText()));
            }
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
        }
    }

    private static ObjectNode convert(ObjectNode greeting, String apiVersion) {
        JsonNode spec = greeting.path("spec");
        if (!spec.isEmpty()) {
            greeting.putObject("spec")
                    .set(
                            apiVersion.endsWith("v1") ? "name" : "recipient",
                            spec.iterator().next());
        }
        return greeting.put("apiVersion", apiVersion);
    }

    private static SSLContext tls(Path certificates) throws Exception {
        KeyStore keys = KeyStore.getInstance("JKS");
        keys.load(null, null);
        try (var key = new PEMParser(Files.newBufferedReader(certificates.resolve("tls.key")));
                InputStream chain = Files.newInputStream(certificates.resolve("tls.crt"))) {
            Certificate[] own = {CertificateFactory.getInstance("X.509").generateCertificate(chain)};
            var pair = (PEMKeyPair) key.readObject();
            keys.setKeyEntry("own", new JcaPEMKeyConverter().getPrivateKey(pair.getPrivateKeyInfo()), new char[0], own);
        }
        KeyManagerFactory managers = KeyManagerFactory.getInstance("SunX509");
        managers.init(keys, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);
        return context;
    }
}
