package dev.jolm.manager.source.pod;

import static dev.jolm.manager.source.pod.Kubelet.digest;
import static dev.jolm.manager.testing.ImageCatalogs.awaitStatus;
import static dev.jolm.manager.testing.ImageCatalogs.source;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.io.Resources;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.Manager;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import dev.jolm.testkit.TestImageLayerBuilder;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@EnabledOnOs(value = OS.LINUX, disabledReason = "the pods' addresses are all over 127.0.0.0/8")
class CatalogPodIT {
    private static final String AS_POD = """
            apiVersion: operators.coreos.com/v1alpha1
            kind: CatalogSource
            metadata: {name: catalog, annotations: {jolm.dev/run-as-pod: "true"}}
            spec:
              sourceType: grpc
              image: registry.invalid/catalog:latest
            """;

    @Test
    void thePodFollowsItsConfigIsRestrictedAndGoesWithItsSource(Tenant tenant) {
        tenant.patch(
                BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {pod-security.kubernetes.io/enforce: restricted}}");
        tenant.apply(AS_POD + """
                  secrets: [pull]
                  grpcPodConfig:
                    nodeSelector: {disk: fast}
                    tolerations: [{key: infra, operator: Exists}]
                    priorityClassName: system-cluster-critical
                    affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack}]}}
                """);
        var kubelet = new Kubelet(tenant);
        KubeObject pod = kubelet.awaitNewPod();

        assertThat(pod.json().path("spec").toString())
                .contains("{\"disk\":\"fast\"}", "infra", "system-cluster-critical", "rack", "{\"name\":\"pull\"}")
                .doesNotContain("kubernetes.io/os", "kube-api-access");
        awaitStatus(tenant, "catalog", "TRANSIENT_FAILURE", "a sandbox runs no containers", "RunsAsPod", "Requested");

        kubelet.holdUp(pod, "ErrImagePull", "401 unauthorized");
        awaitStatus(tenant, "catalog", "ImagePullFailed", "needs credentials", "spec.secrets");
        tenant.apply("{apiVersion: v1, kind: Secret, metadata: {name: pull}}");
        kubelet.awaitNewPod();

        tenant.patch(CatalogSource.TYPE, "catalog", "spec: {grpcPodConfig: {securityContextConfig: legacy}}");
        awaitStatus(tenant, "catalog", "PodSecurityViolation", "securityContextConfig to restricted");

        tenant.delete(CatalogSource.TYPE, "catalog");
        await().until(() -> kubelet.pods().isEmpty());
        tenant.awaitGone(BuiltInTypes.SERVICE, "catalog");
    }

    @Test
    void aNewDigestIsSwappedInOnlyOnceItsPodIsReady(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        var kubelet = new Kubelet(tenant);
        tenant.ownNamespaceGroup().apply(AS_POD);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), v1.packageName(), "{}");
        KubeObject first = kubelet.serve(kubelet.awaitNewPod(), digest(1), v1);
        awaitReady(tenant, v1);
        awaitStatus(tenant, "catalog", "READY", "catalog." + tenant.namespace() + ".svc:50051", digest(1));

        tenant.patch(CatalogSource.TYPE, "catalog", "spec: {updateStrategy: {registryPoll: {interval: 1s}}}");
        KubeObject same = kubelet.serve(kubelet.awaitNewPod(), digest(1), v1);
        tenant.awaitGone(BuiltInTypes.POD, same.name());
        KubeObject next = kubelet.awaitNewPod();
        kubelet.holdUp(next, "ErrImagePull", "not found");
        awaitStatus(tenant, "catalog", "READY", "ImagePullFailed", "last good content", digest(1));

        tenant.patch(CatalogSource.TYPE, "catalog", "spec: {updateStrategy: null}");
        ManagerExtension.restart();
        tenant.delete(BuiltInTypes.SERVICE_ACCOUNT, v1.packageName());
        tenant.get(BuiltInTypes.SERVICE_ACCOUNT, v1.packageName());
        assertThat(kubelet.pods()).extracting(KubeObject::uid).containsExactlyInAnyOrder(first.uid(), next.uid());

        kubelet.serve(next, digest(2), v1, v2);
        awaitReady(tenant, v2);
        tenant.awaitGone(BuiltInTypes.POD, first.name());
    }

    @Test
    void anOldIndexRunsByDigestComesBackAndGoesOnceTheImageIsFileBased(Tenant tenant) {
        try (LocalRegistry registry = LocalRegistry.start()) {
            TestBundle app = tenant.bundle("app", "1.0.0");
            TestImage index = TestImage.of(
                    Map.of("operators.operatorframework.io.index.database.v1", "/index.db"),
                    new TestImageLayerBuilder().file("index.db", "SQLite"));
            registry.push(tenant.namespace() + ":latest", index);
            String name = registry.address() + "/" + tenant.namespace();
            source(tenant, "catalog", "{image: '" + name + ":latest'}");
            var kubelet = new Kubelet(tenant);
            KubeObject pod = kubelet.serve(kubelet.awaitNewPod(), index.digest(), app);
            assertThat(pod.text("/spec/containers/0/image")).isEqualTo(name + "@" + index.digest());
            awaitStatus(tenant, "catalog", "READY", "NoFileBasedCatalog");

            tenant.delete(BuiltInTypes.POD, pod.name());
            kubelet.report(kubelet.awaitNewPod(), "{phase: Failed, reason: Evicted}");
            awaitStatus(tenant, "catalog", "READY", "Evicted");
            ManagerExtension.advanceClock(Duration.ofMinutes(1));
            kubelet.serve(kubelet.awaitNewPod(), index.digest(), app);

            ImageCatalogs.publish(registry, tenant, app);
            tenant.patch(CatalogSource.TYPE, "catalog", "metadata: {annotations: {refreshed: now}}");
            await().until(() -> kubelet.pods().isEmpty());
            tenant.awaitGone(BuiltInTypes.SERVICE, "catalog");
            assertThat(tenant.list(NodePullPrerequisites.NETWORK_POLICY)).isEmpty();
            assertThat(tenant.get(CatalogSource.TYPE, "catalog")
                            .json()
                            .path("status")
                            .toString())
                    .contains("registryService")
                    .doesNotContain("RunsAsPod", "serviceName");
        }
    }

    @Test
    void aStandbyReadsTheLeadersPodAndKeepsItWhenItLeads(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        Duration term = Duration.ofSeconds(15);
        tenant.afterwards(() -> ManagerExtension.kube()
                .delete(BuiltInTypes.LEASE, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, Labels.MANAGER_NAME)));
        ManagerExtension.restart(ManagerExtension.settings().withCandidate(new LeaderCandidate("a", term)));
        tenant.ownNamespaceGroup().apply(AS_POD);
        var kubelet = new Kubelet(tenant);
        KubeObject pod = kubelet.serve(kubelet.awaitNewPod(), digest(1), app);

        try (Manager standby = Manager.start(
                ManagerExtension.kube(), ManagerExtension.settings().withCandidate(new LeaderCandidate("b", term)))) {
            URI metrics = URI.create(
                    "http://127.0.0.1:" + standby.healthAddress().orElseThrow().getPort() + "/metrics");
            await().untilAsserted(() -> assertThat(Resources.toString(metrics.toURL(), UTF_8))
                    .contains("jolm_leader 0")
                    .containsPattern("catalog_source_snapshots_total.*\"" + tenant.namespace() + "\""));

            ManagerExtension.stop();
            TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), app.packageName(), "{}");
            awaitReady(tenant, app);
            assertThat(kubelet.pods()).extracting(KubeObject::uid).containsExactly(pod.uid());
        }
    }

    @Test
    void upstreamsServiceIsTakenOverAndItsPodIgnored(Tenant tenant) {
        ManagerExtension.stop();
        KubeObject source = tenant.apply(AS_POD);
        for (String leftover : List.of(
                "{apiVersion: v1, kind: Service, metadata: {name: catalog}, spec: {clusterIP: None,"
                        + " selector: {olm.catalogSource: catalog}, ports: [{name: grpc, port: 50051}]}}",
                "{apiVersion: v1, kind: Pod, metadata: {name: catalog-x7k2p, labels: {olm.catalogSource: catalog}},"
                        + " spec: {containers: [{name: registry-server, image: registry.invalid/catalog}]}}")) {
            tenant.get(BuiltInTypes.SERVICE_ACCOUNT, "default");
            tenant.apply(OwnerReference.controlling(source).addTo(Yaml.object(leftover)));
        }
        ManagerExtension.restart();
        var kubelet = new Kubelet(tenant);
        kubelet.serve(kubelet.awaitNewPod(), digest(1), tenant.bundle("app", "1.0.0"));

        awaitStatus(tenant, "catalog", "READY", "\"serviceName\":\"catalog\"");
        assertThat(tenant.get(BuiltInTypes.SERVICE, "catalog")
                        .json()
                        .at("/spec/selector")
                        .fieldNames())
                .toIterable()
                .allMatch(label -> label.startsWith(Labels.JOLM_PREFIX));
        assertThat(tenant.find(BuiltInTypes.POD, "catalog-x7k2p")).isPresent();
        tenant.delete(BuiltInTypes.SERVICE, "catalog");
        tenant.get(BuiltInTypes.SERVICE, "catalog");
    }
}
