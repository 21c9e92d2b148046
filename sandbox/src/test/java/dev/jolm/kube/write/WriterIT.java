package dev.jolm.kube.write;

import static dev.jolm.sandbox.Fixtures.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.cache.CacheScope;
import dev.jolm.kube.cache.ObjectCache;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.junit.SandboxExtension;
import dev.jolm.testkit.ApiServerTestProxy;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SandboxExtension.class)
class WriterIT {
    private static final AtomicInteger COUNT = new AtomicInteger();

    private final ObjectKey key = new ObjectKey("default", "writer-" + COUNT.incrementAndGet());
    private final ObjectNode desired = Labels.managed(
            BuiltInTypes.SERVICE
                    .newObject(key.namespace(), key.name())
                    .set(
                            "spec",
                            Yaml.object(
                                    "{selector: {a: b}, ports: [{name: web, port: 80}], externalIPs: [], sessionAffinityConfig: {}}")));
    private KubeClient kube;
    private CacheRegistry cacheRegistry;
    private ObjectCache<KubeObject> services;
    private ObjectWriter writer;

    @BeforeEach
    void start(Sandbox sandbox) {
        kube = sandbox.kube();
        cacheRegistry = new CacheRegistry(kube, Clock.systemUTC(), KubeClient.FIELD_MANAGER::equals, CacheScope.ALL);
        services = cacheRegistry.add(BuiltInTypes.SERVICE, CacheScope.withLabel(Labels.MANAGED, "true"));
        writer = new ObjectWriter(
                kube, cacheRegistry, new EventRecorder(kube, Clock.systemUTC(), "test"), Clock.systemUTC(), "test");
        eventually().until(cacheRegistry.start()::isDone);
    }

    @AfterEach
    void stop() {
        cacheRegistry.close();
    }

    /** The response has a version that the server has not reached, like one from before an etcd restore. */
    @Test
    void aWriteInFlightDuringARelistDoesNotHideLaterChanges(Sandbox sandbox, @TempDir Path folder) throws Exception {
        ApiServerTestProxy.Interceptor relistBeforeReplying = (call, proxy) -> {
            ApiServerTestProxy.Reply reply = proxy.forward(call);
            kube.watches().forEach(watch -> watch.relist().join());
            var written = (ObjectNode) Json.parse(reply.body());
            written.withObject("/metadata").put("resourceVersion", "999999999");
            return new ApiServerTestProxy.Reply(reply.code(), written.toString());
        };
        try (var proxy = new ApiServerTestProxy(sandbox.kubeconfig(), relistBeforeReplying, () -> {});
                KubeClient proxied = KubeClient.connect(proxy.writeKubeconfig(folder))) {
            writer.using(proxied).apply(desired);
        }

        kube.delete(BuiltInTypes.SERVICE, key);

        eventually().until(() -> services.get(key).isEmpty());
    }

    @Test
    void aWriteShowsInTheCacheAtOnceAndDefaultsAreNoDifference() {
        assertThat(writer.isCurrent(desired)).isFalse();

        writer.apply(desired);

        assertThat(services.get(key).orElseThrow().text("/spec/ports/0/protocol"))
                .isEqualTo("TCP");
        assertThat(writer.isCurrent(desired)).isTrue();
        assertThat(writer.isCurrent(Labels.ownedBy(new KubeObject(desired), desired.deepCopy())))
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spec: {selector: {a: c}}",
                "spec: {selector: null}",
                "spec: {ports: [{name: other, port: 80}]}",
                "spec: {ports: [{name: web, port: 81}]}"
            })
    void aChangeToOneOfOurFieldsIsADifference(String patch) {
        writer.apply(desired);

        patchAndAwait(patch);

        assertThat(writer.isCurrent(desired)).isFalse();
    }

    @Test
    void whatOthersAddIsNoDifference() {
        writer.apply(desired);

        patchAndAwait(
                "{metadata: {labels: {team: a}}, spec: {ports: [{name: web, port: 80}, {name: more, port: 81}]}}");

        assertThat(writer.isCurrent(desired)).isTrue();
    }

    @Test
    void unknownFieldsAreDroppedWithAWarning() {
        desired.withObject("/spec/ports/0").put("a.typo", 1);
        List<String> warnings = new ArrayList<>();

        writer.warningsTo(warnings::add).apply(desired);

        assertThat(warnings).contains("unknown field \"spec.ports[0].a.typo\" is ignored");
        assertThat(writer.isCurrent(desired)).isTrue();
    }

    @Test
    void aDeletedObjectLeavesTheCache() {
        writer.delete(writer.apply(desired));

        eventually().until(() -> services.get(key).isEmpty());
        assertThat(kube.get(BuiltInTypes.SERVICE, key)).isEmpty();
    }

    @Test
    void aStatusThatSomeoneElseHasChangedIsNotOverwritten() {
        Resource read = writer.apply(desired);
        kube.replaceStatus(BuiltInTypes.SERVICE, read, statusWith("Theirs"));

        assertThatThrownBy(() -> writer.status(read, statusWith("Ours")))
                .isInstanceOfSatisfying(
                        ApiException.class, e -> assertThat(e.isConflict()).isTrue());

        assertThat(kube.get(BuiltInTypes.SERVICE, key).orElseThrow().isTrue("Theirs"))
                .isTrue();
    }

    @Test
    void aStatusIsWrittenPastChangesToTheRestOfTheObject() {
        Resource read = writer.apply(desired);
        kube.patch(BuiltInTypes.SERVICE, key, Yaml.object("metadata: {labels: {team: a}}"));

        KubeObject written = kube.replaceStatus(BuiltInTypes.SERVICE, read, statusWith("Ours"));

        assertThat(written.isTrue("Ours")).isTrue();
        assertThat(written.labels()).containsKey("team");
    }

    @Test
    void aStatusIsNotGivenToALaterObjectOfTheSameName() {
        Resource read = writer.apply(desired);
        kube.delete(BuiltInTypes.SERVICE, key);
        kube.create(BuiltInTypes.SERVICE, desired);

        assertThatThrownBy(() -> writer.status(read, statusWith("Ours"))).isInstanceOf(ApiException.class);

        assertThat(kube.get(BuiltInTypes.SERVICE, key).orElseThrow().isTrue("Ours"))
                .isFalse();
    }

    @Test
    void anImpersonatingWriterHasOnlyThePermissionsOfItsServiceAccount() {
        ObjectWriter scoped = writer.impersonating(Optional.of(new ObjectKey("default", "nobody")));

        assertThatThrownBy(() -> scoped.apply(desired)).hasMessageContaining("system:serviceaccount:default:nobody");
        assertThat(scoped.unscoped().apply(desired).key()).isEqualTo(key);
    }

    private static ObjectNode statusWith(String condition) {
        return Yaml.object(
                "conditions: [{type: %s, status: 'True', reason: Set, message: '', lastTransitionTime: '2026-01-01T00:00:00Z'}]"
                        .formatted(condition));
    }

    private void patchAndAwait(String patch) {
        String version =
                kube.patch(BuiltInTypes.SERVICE, key, Yaml.object(patch)).resourceVersion();
        eventually()
                .until(() -> services.get(key).orElseThrow().resourceVersion().equals(version));
    }
}
