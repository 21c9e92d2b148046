package dev.jolm.manager.v0.webhook;

import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.admission;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.configurations;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.conversion;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.twoVersions;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.verdict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.manager.certificate.ServingCertificateIssuer;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.PodFault;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class RotationIT {
    private static final String SECRET = "$NS-app-service-cert";

    @Test
    void noCallerEverDistrustsACertificateThatMayBeServed(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.group(), "$NS-app");
        TestBundle bundle = twoVersions(
                        tenant, "1.0.0", admission("Validating", "check", server.port()), conversion(server.port()))
                .set("/spec/apiservicedefinitions/owned", WebhookFixtures.gadgets(server.port()));
        Map<String, String> old = putSecret(tenant, Duration.ofDays(700).minusMinutes(30));
        server.start();
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Succeeded).status().certsRotateAt())
                .isEmpty();
        assertThat(data(tenant.get(BuiltInTypes.SECRET, SECRET))).isEqualTo(old);
        await().until(() -> verdict(bundle.api("Widget"), tenant.namespace()).contains(OperatorWebhookServer.REFUSAL));
        Map<ApiType, ObjectKey> callers = Map.of(
                BuiltInTypes.VALIDATING_WEBHOOKS,
                configurations(tenant).get(0).key(),
                BuiltInTypes.CRD,
                ObjectKey.cluster(bundle.crdName("Widget")),
                BuiltInTypes.API_SERVICE,
                ObjectKey.cluster("v1.api." + tenant.namespace() + ".example.com"));
        List<KubeObject> versions = new CopyOnWriteArrayList<>();
        callers.forEach((type, key) -> record(tenant, type, key, versions));
        ManagerExtension.stop();
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);

        ManagerExtension.advanceClock(Duration.ofMinutes(45));

        ClusterServiceVersion rolling = tenant.awaitCsv(bundle.name(), Installing, "InstallWaiting");
        assertThat(rolling.status().conditions())
                .extracting(CsvStatus.Transition::reason)
                .containsOnlyOnce("NeedsCertRotation");
        assertThat(Duration.between(
                                Instant.now(), Instant.parse(rolling.status().certsRotateAt()))
                        .toDays())
                .isEqualTo(700);
        KubeObject renewed = tenant.get(BuiltInTypes.SECRET, SECRET);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, "$NS-app").text("/spec/template/metadata/annotations/olmcahash"))
                .isEqualTo(
                        Hashes.sha256(Base64.getDecoder().decode(data(renewed).get("olmCAKey"))));
        assertThat(verdict(bundle.api("Widget"), tenant.namespace()))
                .as("served by an old pod")
                .contains(OperatorWebhookServer.REFUSAL);
        server.start();
        assertThat(verdict(bundle.api("Widget"), tenant.namespace()))
                .as("served by a new pod")
                .contains(OperatorWebhookServer.REFUSAL);
        long oldPodsRunUntil =
                version(tenant.patch(BuiltInTypes.NAMESPACE, "$NS", "{metadata: {annotations: {rollout: over}}}"));
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());
        await().until(() -> versions.stream()
                        .filter(caller -> bundle(caller).equals(data(renewed).get("olmCAKey")))
                        .map(Resource::kind)
                        .distinct()
                        .count()
                == callers.size());

        // All kinds share one etcd, so resource versions put their changes in order.
        for (ApiType type : callers.keySet()) {
            List<KubeObject> all = versions.stream()
                    .filter(caller -> type.matches(caller.gvk()))
                    .toList();
            for (int i = 0; i < all.size(); i++) {
                long until = i + 1 < all.size() ? version(all.get(i + 1)) : Long.MAX_VALUE;
                assertThat(version(all.get(i)) > oldPodsRunUntil || trusts(all.get(i), old))
                        .as("%s %d trusts the old certificate", type.kind(), i)
                        .isTrue();
                assertThat(until < version(renewed) || trusts(all.get(i), data(renewed)))
                        .as("%s %d trusts the new certificate", type.kind(), i)
                        .isTrue();
            }
            assertThat(trusts(all.get(all.size() - 1), old)).isFalse();
        }
        tenant.awaitCsv(bundle.name(), Succeeded);
    }

    @Test
    void anExpiredCertificateIsReplaced(Tenant tenant) {
        TestBundle bundle = twoVersions(tenant.group(), "1.0.0", admission("Validating", "check", 443));
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);
        String first = bundle(configurations(tenant).get(0));

        // A run that is still under way would put back the certificate that it began with.
        ManagerExtension.settle();
        String expired = putSecret(tenant, Duration.ofDays(800)).get("olmCAKey");

        await().untilAsserted(() -> assertThat(bundle(configurations(tenant).get(0)))
                .isNotIn(first, expired)
                .isEqualTo(data(tenant.get(BuiltInTypes.SECRET, SECRET)).get("olmCAKey")));
        tenant.awaitCsv(bundle.name(), Succeeded);
    }

    private static Map<String, String> putSecret(Tenant tenant, Duration age) {
        String host = tenant.namespace() + "-app-service." + tenant.namespace();
        Map<String, String> data = new ServingCertificateIssuer(Instant.now().minus(age))
                .issue(List.of(host, host + ".svc", host + ".svc.cluster.local"))
                .data();
        tenant.apply(
                "{apiVersion: v1, kind: Secret, type: kubernetes.io/tls, metadata: {name: %s, labels: {olm.managed: 'true'}}, data: %s}"
                        .formatted(SECRET, Json.tree(data)));
        return data;
    }

    private static void record(Tenant tenant, ApiType type, ObjectKey key, List<KubeObject> versions) {
        ListWatcher watch = ManagerExtension.kube().watch(type, ListOptions.of(key), versions::add);
        tenant.afterwards(watch::close);
        watch.listed().join();
    }

    private static boolean trusts(KubeObject caller, Map<String, String> secret) {
        Certificate served =
                OperatorWebhookServer.certificates(secret.get("tls.crt")).get(0);
        return OperatorWebhookServer.certificates(bundle(caller)).stream().anyMatch(ca -> {
            try {
                served.verify(ca.getPublicKey());
                return true;
            } catch (GeneralSecurityException other) {
                return false;
            }
        });
    }

    private static String bundle(KubeObject caller) {
        return caller.json().findValues("caBundle").get(0).asText();
    }

    private static Map<String, String> data(KubeObject secret) {
        return Json.textMap(secret.json().path("data"));
    }

    private static long version(Resource object) {
        return Long.parseLong(object.resourceVersion());
    }
}
