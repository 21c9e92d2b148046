package dev.jolm.sandbox;

import static dev.jolm.sandbox.Fixtures.eventually;
import static dev.jolm.sandbox.Fixtures.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every address here leads to this test's own server: dialling 0.0.0.0, which the gate refuses, would reach it too. */
@ExtendWith(SandboxExtension.class)
class LoopbackGateIT {
    private final KubeClient kube = SandboxExtension.sandbox().kube();
    private final String namespace = Fixtures.namespace(kube);
    private final String group = namespace + ".jolm.dev";
    private final CertificateKeyPair identity = CertificateKeyPair.forLoopback("test");
    private HttpsServer server;

    @BeforeEach
    void serve() throws Exception {
        server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(TlsContextFactory.create(identity, TlsContextFactory.TRUST_ALL)));
        server.createContext(
                "/admit",
                exchange -> reply(exchange, """
                {"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
                 "response": {"uid": %s, "allowed": false, "status": {"message": "the webhook was here"}}}
                """.formatted(
                                Json.MAPPER.readTree(exchange.getRequestBody()).at("/request/uid"))));
        server.createContext(
                "/apis/",
                exchange -> reply(exchange, """
                {"apiVersion": "v1", "kind": "APIResourceList", "groupVersion": "%s/v1", "resources": [], "askedBy": "%s"}
                """.formatted(
                                group, exchange.getRequestHeaders().getFirst("X-Remote-User"))));
        server.start();
    }

    @AfterEach
    void stop() {
        kube.delete(BuiltInTypes.VALIDATING_WEBHOOKS, ObjectKey.cluster(group));
        kube.delete(BuiltInTypes.API_SERVICE, ObjectKey.cluster("v1." + group));
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({"127.0.0.1, the webhook was here", "0.0.0.0, the sandbox connects only to loopback"})
    void aWebhookIsCalledOnlyOnLoopback(String host, String outcome) {
        register("url: 'https://%s:%d/admit'".formatted(host, port()));

        assertWritesFailWith(outcome);
    }

    @Test
    void aWebhooksServiceCannotLeadElsewhere() {
        register(serviceFor("0.0.0.0"));

        assertWritesFailWith("the sandbox connects only to loopback");
    }

    @Test
    void anAggregatedApiOnLoopbackIsReachedAndToldWhoAsks() throws IOException {
        aggregate("localhost");

        eventually().until(() -> apiService().isTrue("Available"));
        eventually()
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(
                                Https.get(SandboxExtension.sandbox(), "/apis/" + group + "/v1", "application/json")
                                        .path("askedBy")
                                        .asText())
                        .isEqualTo("admin"));
    }

    @Test
    void anAggregatedApiElsewhereIsNot() {
        aggregate("0.0.0.0");

        eventually()
                .untilAsserted(() -> assertThat(apiService()
                                .rawCondition("Available")
                                .path("message")
                                .asText())
                        .contains("the sandbox connects only to loopback"));
    }

    private KubeObject apiService() {
        return kube.get(BuiltInTypes.API_SERVICE, ObjectKey.cluster("v1." + group))
                .orElseThrow();
    }

    private void aggregate(String host) {
        kube.create(
                BuiltInTypes.API_SERVICE,
                object(
                        BuiltInTypes.API_SERVICE,
                        "",
                        "v1." + group,
                        "spec: {group: %s, version: v1, groupPriorityMinimum: 1, versionPriority: 1, insecureSkipTLSVerify: true, %s}"
                                .formatted(group, serviceFor(host))));
    }

    private String serviceFor(String host) {
        kube.create(
                BuiltInTypes.SERVICE,
                object(
                        BuiltInTypes.SERVICE,
                        namespace,
                        "backend",
                        "spec: {type: ExternalName, externalName: " + host + "}"));
        return "service: {namespace: %s, name: backend, port: %d}".formatted(namespace, port());
    }

    private void register(String client) {
        kube.create(BuiltInTypes.VALIDATING_WEBHOOKS, object(BuiltInTypes.VALIDATING_WEBHOOKS, "", group, """
                webhooks:
                - name: %s
                  admissionReviewVersions: [v1]
                  sideEffects: None
                  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]
                  clientConfig: {caBundle: "%s", %s}
                """.formatted(
                group,
                namespace,
                Base64.getEncoder().encodeToString(identity.certificatePem().getBytes(UTF_8)),
                client)));
    }

    private void assertWritesFailWith(String message) {
        eventually()
                .untilAsserted(() -> assertThatThrownBy(() -> kube.dryRun()
                                .create(BuiltInTypes.SECRET, BuiltInTypes.SECRET.newObject(namespace, "s")))
                        .hasMessageContaining(message));
    }

    private int port() {
        return server.getAddress().getPort();
    }

    private static void reply(HttpExchange exchange, String body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
