package dev.jolm.manager.v0.webhook;

import static dev.jolm.api.v0.CsvPhase.Failed;
import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Pending;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvStatus;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ApiServiceIT {
    private static final String NAME = "v1.api.$NS.example.com";
    private static final String LOCAL =
            "{apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: %s, labels: {%s}}, spec: {group: api.$NS.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1}}";

    @Test
    void isServedHealedRequiredAndRemoved(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.ownNamespaceGroup(), "$NS-app");
        TestBundle bundle = tenant.bundle("app", "1.0.0")
                .set("/spec/apiservicedefinitions/owned", WebhookFixtures.gadgets(server.port()));
        TestBundle user = tenant.bundle("user", "1.0.0")
                .set("/spec/apiservicedefinitions/required", WebhookFixtures.gadgets(server.port()));
        tenant.applyByHand(user);
        tenant.applyByHand(bundle);
        tenant.eventually(
                ClusterServiceVersion.TYPE,
                bundle.name(),
                csv -> assertThat(csv.text("/status/message")).contains("APIService", "is not available"));
        tenant.awaitCsv(bundle.name(), Installing);
        tenant.awaitCsv(user.name(), Pending, "RequirementsNotMet");

        server.start();
        tenant.awaitCsv(bundle.name(), Succeeded);
        tenant.awaitCsv(user.name(), Succeeded);

        tenant.delete(BuiltInTypes.API_SERVICE, NAME);
        tenant.eventually(
                BuiltInTypes.API_SERVICE,
                NAME,
                apiService -> assertThat(apiService.isTrue("Available")).isTrue());
        await().untilAsserted(() -> assertThat(
                        tenant.awaitCsv(bundle.name(), Succeeded).status().conditions())
                .extracting(CsvStatus.Transition::reason)
                .containsSubsequence("APIServiceResourceIssue", "APIServiceResourcesNeedReinstall"));

        server.close();
        tenant.patch(BuiltInTypes.API_SERVICE, NAME, "{spec: {versionPriority: 20}}");
        tenant.eventually(
                BuiltInTypes.API_SERVICE,
                NAME,
                apiService -> assertThat(apiService.isTrue("Available")).isFalse());
        tenant.delete(ClusterServiceVersion.TYPE, bundle.name());
        tenant.awaitGone(ClusterServiceVersion.TYPE, bundle.name());
        assertThat(tenant.find(BuiltInTypes.API_SERVICE, NAME)).isEmpty();
    }

    @Test
    void anOutageCountsOnlyOnceItLasts(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.ownNamespaceGroup(), "$NS-app");
        TestBundle bundle = tenant.bundle("app", "1.0.0")
                .set("/spec/apiservicedefinitions/owned", WebhookFixtures.gadgets(server.port()));
        tenant.applyByHand(bundle);
        server.start();
        CsvStatus healthy = tenant.awaitCsv(bundle.name(), Succeeded).status();

        server.close();
        // Any change has the API server check again.
        tenant.patch(BuiltInTypes.API_SERVICE, NAME, "{metadata: {annotations: {check: now}}}");
        tenant.eventually(
                BuiltInTypes.API_SERVICE,
                NAME,
                apiService -> assertThat(apiService.isTrue("Available")).isFalse());
        ManagerExtension.settle();
        assertThat(tenant.awaitCsv(bundle.name(), Succeeded).status()).isEqualTo(healthy);

        ManagerExtension.advanceClock(Duration.ofMinutes(6));
        assertThat(tenant.awaitCsv(bundle.name(), Installing, "InstallWaiting")
                        .status()
                        .conditions())
                .extracting(CsvStatus.Transition::reason)
                .contains("ComponentUnhealthy");
    }

    @Test
    void someoneElsesIsLeftAloneAndAnOrphanIsRemoved(Tenant tenant) {
        TestBundle bundle = tenant.ownNamespaceGroup()
                .bundle("app", "1.0.0")
                .set("/spec/apiservicedefinitions/owned", WebhookFixtures.gadgets(443));
        KubeObject foreign = tenant.apply(LOCAL.formatted(NAME, ""));
        tenant.applyByHand(bundle);
        assertThat(tenant.awaitCsv(bundle.name(), Failed, "OwnerConflict")
                        .status()
                        .message())
                .contains("is not owned by a CSV");
        assertThat(tenant.get(BuiltInTypes.API_SERVICE, NAME).json().get("spec"))
                .isEqualTo(foreign.json().get("spec"));

        tenant.apply(LOCAL.formatted(
                NAME, "olm.owner: gone, olm.owner.namespace: nowhere, olm.owner.kind: ClusterServiceVersion"));

        tenant.eventually(
                BuiltInTypes.API_SERVICE,
                NAME,
                apiService -> assertThat(apiService.label(Labels.OWNER)).contains(bundle.name()));
    }
}
