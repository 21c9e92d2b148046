package dev.jolm.kube.write;

import static dev.jolm.sandbox.Fixtures.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.kube.write.ContestedObject.Cause;
import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import dev.jolm.sandbox.Fixtures;
import dev.jolm.sandbox.junit.SandboxExtension;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each kind of write against a client that undoes it. The writer's clock stands still unless a test moves it. */
@ExtendWith(SandboxExtension.class)
class WriteLoopIT {
    private final KubeClient kube = SandboxExtension.sandbox().kube();
    private final ObjectKey key = new ObjectKey(Fixtures.namespace(kube), "web");
    private final ObjectNode desired = service("spec: {clusterIP: None, selector: {app: ours}}");
    private final CacheRegistry caches =
            new CacheRegistry(kube, Clock.systemUTC(), KubeClient.FIELD_MANAGER::equals, CacheScope.ALL);
    private final ObjectCache<KubeObject> services = caches.add(BuiltInTypes.SERVICE, CacheScope.ALL);
    private final EventRecorder events = new EventRecorder(kube, Clock.systemUTC(), "test");
    private final AtomicInteger counter = new AtomicInteger();
    private Instant now = Instant.now();
    private final ObjectWriter writer = new ObjectWriter(kube, caches, events, () -> now, "test");

    @BeforeEach
    void start() {
        eventually().until(caches.start()::isDone);
        writer.apply(desired);
    }

    @AfterEach
    void stop() {
        caches.close();
        events.close();
    }

    @Test
    void anApplyNamesOnlyTheClientThatChangesItsFields() {
        kube.apply(BuiltInTypes.SERVICE, service("metadata: {labels: {team: a}}"), "bystander");

        assertBacksOff(
                () -> rivalApplies("spec: {selector: {app: theirs}}"),
                () -> writer.apply(desired),
                Cause.Changed,
                "rival");

        assertThat(live().text("/spec/selector/app")).isEqualTo("ours");
    }

    @Test
    void aPatchBacksOffEvenIfTheOtherClientNeverRepeatsItsValue() {
        assertBacksOff(
                () -> rivalApplies("spec: {selector: {app: v" + counter.incrementAndGet() + "}}"),
                () -> writer.patch(live(), Yaml.object("spec: {selector: {app: ours}}")),
                Cause.Changed,
                "rival");
    }

    @Test
    void aLabelThatIsRemovedLeavesNoFieldManagerToName() {
        assertBacksOff(
                () -> kube.patch(BuiltInTypes.SERVICE, key, Yaml.object("metadata: {labels: {a: null}}")),
                () -> writer.label(live(), Map.of("a", "b"), List.of()),
                Cause.Changed);
    }

    @Test
    void anAnnotationThatIsAddedAgain() {
        assertBacksOff(
                () -> rivalApplies("metadata: {annotations: {a: b}}"),
                () -> writer.annotate(live(), Map.of(), List.of("a")),
                Cause.Changed,
                "rival");
    }

    @Test
    void aStatusBacksOffEvenIfItsOwnContentNeverRepeats() {
        assertBacksOff(
                () -> kube.replaceStatus(BuiltInTypes.SERVICE, live(), status("theirs")),
                () -> writer.status(live(), status("attempt " + counter.incrementAndGet())),
                Cause.Changed);
    }

    @Test
    void aCreateOfAnObjectThatIsDeleted() {
        assertBacksOff(() -> kube.delete(BuiltInTypes.SERVICE, key), () -> writer.create(desired), Cause.Deleted);
    }

    @Test
    void anApplyOfAnObjectThatIsDeletedWhateverElseIsWrittenToIt() {
        assertBacksOff(
                () -> kube.delete(BuiltInTypes.SERVICE, key),
                () -> writer.label(writer.apply(desired), Map.of("a", "b"), List.of()),
                Cause.Deleted);
    }

    @Test
    void aDeleteOfAnObjectThatIsRecreated() {
        writer.delete(live());

        assertBacksOff(
                () -> rivalApplies("spec: {clusterIP: None}"), () -> writer.delete(live()), Cause.Recreated, "rival");
    }

    @Test
    void aMutatingWebhookThatUndoesTheWrite() throws IOException {
        CertificateKeyPair identity = CertificateKeyPair.forLoopback("test");
        HttpsServer server = labelRemover(identity);
        String name = key.namespace() + ".jolm.dev";
        try {
            kube.create(
                    BuiltInTypes.MUTATING_WEBHOOKS,
                    BuiltInTypes.MUTATING_WEBHOOKS.newObject("", name).setAll(Yaml.object("""
                    webhooks:
                    - name: %s
                      admissionReviewVersions: [v1]
                      sideEffects: None
                      namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %s}}
                      rules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [services]}]
                      clientConfig: {caBundle: "%s", url: "https://127.0.0.1:%d/"}
                    """.formatted(
                                    name,
                                    key.namespace(),
                                    base64(identity.certificatePem()),
                                    server.getAddress().getPort()))));
            eventually()
                    .until(() -> kube.dryRun()
                            .patch(BuiltInTypes.SERVICE, key, Yaml.object("metadata: {labels: {a: b}}"))
                            .labels()
                            .isEmpty());

            assertBacksOff(() -> {}, () -> writer.label(live(), Map.of("a", "b"), List.of()), Cause.Admission);
        } finally {
            kube.delete(BuiltInTypes.MUTATING_WEBHOOKS, ObjectKey.cluster(name));
            server.stop(0);
        }
    }

    @Test
    void otherWritesToAContestedObjectAreNotDelayed() {
        fight(() -> rivalApplies("spec: {selector: {app: theirs}}"), () -> writer.apply(desired));

        writer.status(live(), status("ours"));
        writer.apply(service("spec: {clusterIP: None, selector: {app: upgraded}}"));

        assertThat(live().text("/spec/selector/app")).isEqualTo("upgraded");
        assertThat(live().text("/status/conditions/0/message")).isEqualTo("ours");
    }

    @Test
    void writesThatFailDoNotCount() {
        for (int retry = 0; retry < 15; retry++) {
            assertThatThrownBy(() -> writer.label(live(), Map.of("a", "not valid"), List.of()))
                    .isInstanceOfSatisfying(
                            ApiException.class, e -> assertThat(e.isInvalid()).isTrue());
        }
    }

    private void assertBacksOff(Runnable rival, Runnable write, Cause cause, String... managers) {
        ApiException backoff = fight(rival, write);

        assertThat(writer.contested())
                .containsExactly(new ContestedObject("Service", key, cause, List.of(managers), backoff.getMessage()));
        assertThat(backoff.getMessage()).contains("Service " + key, String.join(", ", managers));
        assertThatThrownBy(write::run).hasMessage(backoff.getMessage());
        eventually()
                .untilAsserted(() -> assertThat(kube.list(BuiltInTypes.EVENT, ListOptions.in(key.namespace())))
                        .extracting(event -> event.text("/type") + " " + event.text("/involvedObject/name") + ": "
                                + event.text("/message"))
                        .containsExactly("Warning web: " + backoff.getMessage()));
        now = now.plusSeconds(1);
        write.run();
    }

    private ApiException fight(Runnable rival, Runnable write) {
        for (int round = 0; round < 15; round++) {
            rival.run();
            eventually()
                    .until(() -> services.get(key)
                            .map(KubeObject::resourceVersion)
                            .equals(kube.get(BuiltInTypes.SERVICE, key).map(KubeObject::resourceVersion)));
            try {
                write.run();
            } catch (ApiException e) {
                assertThat(e.isContested()).as(e.getMessage()).isTrue();
                assertThat(round).isGreaterThanOrEqualTo(10);
                return e;
            }
        }
        throw new AssertionError("the writer did not back off");
    }

    private static HttpsServer labelRemover(CertificateKeyPair identity) throws IOException {
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(
                new HttpsConfigurator(TlsContextFactory.create(identity, TlsContextFactory.TRUST_ALL)));
        server.createContext("/", exchange -> {
            try (exchange) {
                var review = (ObjectNode) Json.MAPPER.readTree(exchange.getRequestBody());
                review.putObject("response")
                        .put("uid", review.remove("request").path("uid").asText())
                        .put("allowed", true)
                        .put("patchType", "JSONPatch")
                        .put("patch", base64("[{\"op\": \"remove\", \"path\": \"/metadata/labels\"}]"));
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write(review.toString().getBytes(UTF_8));
            }
        });
        server.start();
        return server;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private void rivalApplies(String yaml) {
        kube.apply(BuiltInTypes.SERVICE, service(yaml), "rival");
    }

    private KubeObject live() {
        return kube.get(BuiltInTypes.SERVICE, key).orElseThrow();
    }

    private ObjectNode service(String yaml) {
        ObjectNode service = Yaml.object(yaml).put("apiVersion", "v1").put("kind", "Service");
        service.withObject("/metadata").put("namespace", key.namespace()).put("name", key.name());
        return service;
    }

    private static ObjectNode status(String message) {
        return Yaml.object(
                "conditions: [{type: A, status: 'True', reason: Set, message: '%s', lastTransitionTime: '2026-01-01T00:00:00Z'}]"
                        .formatted(message));
    }
}
