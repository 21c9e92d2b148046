package dev.jolm.manager;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.DiskSpool;
import dev.jolm.catalog.source.LocalCatalogLoader;
import dev.jolm.engine.convert.ConvertedBundle;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Published bundles whose installs were reported to hang without a word. */
@Tag("reference")
@ExtendWith(ManagerExtension.class)
class ReportedFailuresIT {
    private static final String CONVERTED = "RemovedApisConverted";

    @Test
    void aMinKubeVersionOfTwoPartsInstalls(Tenant tenant) {
        subscribe(tenant.ownNamespaceGroup(), reported("min-kube-version"), "etcd", "{channel: singlenamespace-alpha}");

        assertThat(awaitRunning(tenant, "etcd", "etcdoperator.v0.9.2").spec().minKubeVersion())
                .isEqualTo("v1.12");
    }

    @Test
    void descriptorValuesStayIntactAndTheNextReleaseFollows(Tenant tenant) {
        Path folder = reported("descriptor-values");
        subscribe(
                tenant.ownNamespaceGroup(),
                folder,
                "postgresql",
                "{startingCSV: postgresoperator.v4.2.1, installPlanApproval: Manual}");
        convert(tenant, "postgresql");
        approveConverted(tenant, "postgresoperator.v4.2.1");

        JsonNode published = Yaml.read(
                        folder.resolve("postgresql/4.2.1/postgresoperator.v4.2.1.clusterserviceversion.yaml"))
                .get(0)
                .json();
        JsonNode installed =
                awaitRunning(tenant, "postgresql", "postgresoperator.v4.2.1").json();
        assertThat(descriptorValues(installed)).isNotEmpty().isEqualTo(descriptorValues(published));

        approveConverted(tenant, "postgresoperator.v4.2.2");
        awaitRunning(tenant, "postgresql", "postgresoperator.v4.2.2");
        tenant.awaitGone(ClusterServiceVersion.TYPE, "postgresoperator.v4.2.1");
    }

    @Test
    void aWebhookThatOnlyConvertsIsWired(Tenant tenant) {
        subscribe(tenant.group(), reported("conversion-only"), "webhook-operator", "{channel: alpha}");
        convert(tenant, "webhook-operator");

        awaitRunning(tenant, "webhook-operator", "webhook-operator.v0.0.1");

        KubeObject crd = tenant.get(BuiltInTypes.CRD, "webhooktests.webhook.operators.coreos.io");
        assertThat(crd.text("/spec/conversion/webhook/clientConfig/service/namespace"))
                .isEqualTo(tenant.namespace());
        assertThat(crd.text("/spec/conversion/webhook/clientConfig/caBundle")).isNotEmpty();
        assertThat(tenant.get(BuiltInTypes.SECRET, "webhook-operator-webhook-service-cert")
                        .text("/data/tls.crt"))
                .isNotEmpty();
    }

    @Test
    void aRemovedApiIsRefusedByItsFileAndThenConverted(Tenant tenant) {
        subscribe(tenant.ownNamespaceGroup(), reported("removed-apis"), "etcd", "{channel: singlenamespace-alpha}");

        awaitMessage(
                tenant,
                "etcd",
                "Ready",
                "file etcdclusters.etcd.database.coreos.com.crd.yaml",
                "Kubernetes 1.22 removed apiextensions.k8s.io/v1beta1",
                RemovedApi.CONVERT);
        assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty();
        assertThat(tenant.find(BuiltInTypes.CRD, "etcdclusters.etcd.database.coreos.com"))
                .isEmpty();

        convert(tenant, "etcd");

        awaitRunning(tenant, "etcd", "etcdoperator.v0.9.4");
        awaitMessage(tenant, "etcd", CONVERTED, ConvertedBundle.CAUTION);
        assertThat(tenant.get(BuiltInTypes.CRD, "etcdclusters.etcd.database.coreos.com")
                        .annotation(RemovedApi.FILE))
                .isEmpty();
        assertThat(tenant.apply(
                                "{apiVersion: etcd.database.coreos.com/v1beta2, kind: EtcdCluster, metadata: {name: mine}, spec: {size: 3}}")
                        .text("/spec/size"))
                .isEqualTo("3");
        tenant.delete(ApiType.namespaced("etcd.database.coreos.com/v1beta2", "EtcdCluster", "etcdclusters"), "mine");
    }

    @Test
    void aBundleWithoutInstallModesInstallsInItsOwnNamespace(Tenant tenant) {
        subscribe(tenant.ownNamespaceGroup(), reported("missing-permission"), "amq-streams", "{channel: preview}");
        awaitMessage(tenant, "amq-streams", "Ready", "declares no install mode", RemovedApi.CONVERT);

        convert(tenant, "amq-streams");

        assertThat(InstallMode.supported(awaitRunning(tenant, "amq-streams", "amqstreams.v1.0.0.beta")
                        .spec()
                        .installModes()))
                .containsExactly(InstallMode.OwnNamespace);
    }

    private static Path reported(String name) {
        return Path.of(requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "set JOLM_REFERENCE_DATA"), "cases", name);
    }

    private static void subscribe(Tenant tenant, Path source, String packageName, String spec) {
        DiskSpool spool = DiskSpool.temporary();
        tenant.afterwards(spool::close);
        Catalog catalog = LocalCatalogLoader.read(
                        List.of(source), LocalCatalogLoader.Options.DEFAULT, spool, progress -> {})
                .catalog();
        catalog.find(packageName).orElseThrow().bundles().values().stream()
                .flatMap(bundle ->
                        BundleManifests.of(bundle.details().get().objects(), bundle.name())
                                .csv()
                                .spec()
                                .ownedCrds()
                                .stream())
                .map(CsvSpec.CrdDescription::name)
                .distinct()
                .forEach(crd -> tenant.afterwards(() -> {
                    tenant.delete(BuiltInTypes.CRD, crd);
                    tenant.awaitGone(BuiltInTypes.CRD, crd);
                }));
        new TestCatalog(tenant, tenant.namespace(), "catalog").publish(catalog);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), packageName, spec);
    }

    private static void convert(Tenant tenant, String packageName) {
        tenant.patch(Subscription.TYPE, packageName, "metadata: {annotations: {" + RemovedApi.CONVERT + ": 'true'}}");
    }

    private static void approveConverted(Tenant tenant, String csv) {
        Predicate<InstallPlan> wanted = plan -> InstallPlanStepConverter.releases(plan.status()).stream()
                .anyMatch(release ->
                        release.name().equals(csv) && release.bundle().convert());
        SubscriptionSteps.approve(
                tenant,
                await().until(
                                () -> SubscriptionSteps.plans(tenant).stream()
                                        .filter(wanted)
                                        .findFirst(),
                                Optional::isPresent)
                        .orElseThrow());
    }

    private static ClusterServiceVersion awaitRunning(Tenant tenant, String packageName, String csv) {
        awaitMessage(tenant, packageName, "Ready", csv + " is running");
        return tenant.awaitCsv(csv, CsvPhase.Succeeded);
    }

    private static void awaitMessage(Tenant tenant, String packageName, String condition, String... fragments) {
        tenant.eventually(
                Subscription.TYPE,
                packageName,
                found -> assertThat(
                                found.rawCondition(condition).path("message").asText())
                        .contains(fragments));
    }

    private static List<JsonNode> descriptorValues(JsonNode csv) {
        return csv.at("/spec/customresourcedefinitions").findValues("value");
    }
}
