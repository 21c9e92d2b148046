package dev.jolm.manager.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Labels;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class MetricsIT {
    @Test
    void csvSeriesShowTheCurrentStateAndVanishWithTheCsv(Tenant home, Tenant target) {
        TestBundle first = home.bundle("a", "1.0.0");
        TestBundle second = home.bundle("a", "2.0.0").replaces(first);
        String identity = "name=\"%s\",namespace=\"%s\"".formatted(first.name(), home.namespace());
        home.applyByHand(first);
        await().untilAsserted(() -> assertThat(series(first.name()))
                .containsExactly(
                        "csv_abnormal{" + identity
                                + ",phase=\"Failed\",reason=\"NoOperatorGroup\",version=\"1.0.0\"} 1.0",
                        "csv_succeeded{" + identity + ",version=\"1.0.0\"} 0.0"));

        home.group(target.namespace());
        target.awaitCsv(first.name(), CsvPhase.Succeeded, "Copied");
        assertThat(series(first.name())).containsExactly("csv_succeeded{" + identity + ",version=\"1.0.0\"} 1.0");
        assertThat(value("csv_count")).isEqualTo(1);
        double upgrades = value("csv_upgrade_count");

        home.applyByHand(second);
        await().until(() -> series(first.name()).isEmpty());
        assertThat(value("csv_upgrade_count")).isEqualTo(upgrades + 1);
        assertThat(value("jolm_reconcile_duration_seconds_count{reconciler=\"operatorgroup\"}"))
                .isPositive();
        assertThat(series("jolm_reconcile_errors_total{reconciler=\"operatorgroup\"}"))
                .hasSize(1);
    }

    @Test
    void subscriptionsOfOneNameHaveASeriesEachUntilTheyGo(Tenant one, Tenant other) {
        TestBundle bundle = one.bundle("a", "1.0.0");
        for (Tenant tenant : List.of(one, other)) {
            TestCatalog.of(tenant.ownNamespaceGroup(), bundle).subscribe(bundle);
            SubscriptionSteps.awaitReady(tenant, bundle);
        }
        String catalog = "{name=\"catalog\",namespace=\"" + one.namespace() + "\"}";

        await().untilAsserted(() -> assertThat(series("package=\"" + bundle.packageName()))
                .hasSize(2)
                .allSatisfy(line -> assertThat(line)
                        .startsWith("subscription_sync_total{")
                        .contains("installed=\"" + bundle.name())));
        assertThat(series("jolm_operator_health{")).hasSize(2).allMatch(line -> line.contains("health=\"Healthy\""));
        assertThat(value("catalogsource_ready" + catalog)).isEqualTo(1);
        assertThat(value("catalog_source_snapshots_total" + catalog)).isPositive();
        assertThat(value("olm_resolution_duration_seconds_count{outcome=\"succeeded\"}"))
                .isPositive();
        assertThat(List.of(value("subscription_count"), value("install_plan_count"), value("catalog_source_count")))
                .containsOnly(2.0);
        assertThat(series("installplan_warnings_total ")).hasSize(1);

        one.delete(Subscription.TYPE, bundle.packageName());
        one.delete(CatalogSource.TYPE, "catalog");
        await().untilAsserted(() ->
                assertThat(series("namespace=\"" + one.namespace() + "\"")).allMatch(line -> line.startsWith("csv_")));
    }

    @Test
    void aSubscriptionsSeriesFollowItFromFailureThroughApprovalToARollback(Tenant tenant) {
        TestBundle first = tenant.bundle("a", "1.0.0");
        TestBundle second = tenant.bundle("a", "2.0.0").replaces(first);
        String identity = "name=\"%s\",namespace=\"%s\"".formatted(first.packageName(), tenant.namespace());
        TestCatalog catalog = TestCatalog.of(tenant, first);
        catalog.subscribe(first);
        awaitSubscriptionSeries(tenant, "ready{" + identity + ",reason=\"NoOperatorGroup\"} 0.0");

        tenant.ownNamespaceGroup();
        String ready = "ready{" + identity + ",reason=\"Succeeded\"} 1.0";
        awaitSubscriptionSeries(tenant, ready);

        tenant.patch(Subscription.TYPE, first.packageName(), "spec: {installPlanApproval: Manual}");
        catalog.publish(first, second);
        awaitSubscriptionSeries(
                tenant,
                ready,
                "approval_pending{csv=\"" + second.name() + "\"," + identity + "} 1.0",
                "upgrade_available{" + identity + ",reason=\"RequiresApproval\"} 1.0");

        SubscriptionSteps.approve(
                tenant, SubscriptionSteps.awaitPlan(tenant, second, InstallPlanPhase.RequiresApproval));
        SubscriptionSteps.awaitReady(tenant, second);
        tenant.patch(Subscription.TYPE, first.packageName(), "spec: {installPlanApproval: Automatic}");
        SubscriptionSteps.annotate(tenant, first, UpgradeAnnotations.VERSION, "1.0.0");
        awaitSubscriptionSeries(
                tenant,
                ready,
                "rolled_back{" + identity + ",reason=\"Requested\"} 1.0",
                "upgrade_available{" + identity + ",reason=\"Pinned\"} 1.0");
        assertThat(value("jolm_workqueue_failing{reconciler=\"subscription\"}")).isZero();
        assertThat(value("jvm_memory_used_bytes{area=\"heap\"}")).isPositive();
    }

    @Test
    void onlyAnOperatorsOwnCertificateHasAnExpiry(Tenant tenant) {
        TestBundle bundle =
                tenant.bundle("a", "1.0.0").set("/spec/webhookdefinitions", """
                [{type: ValidatingAdmissionWebhook, generateName: v.example.com, deploymentName: %s, sideEffects: None, admissionReviewVersions: [v1],
                  rules: [{apiGroups: [none.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]}]""".formatted(tenant.namespace() + "-a"));
        tenant.ownNamespaceGroup().applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        String secret = bundle.packageName() + "-service-cert";
        tenant.apply(Labels.managed(BuiltInTypes.SECRET.newObject(tenant.namespace(), "copy"))
                .<ObjectNode>set(
                        "data", tenant.get(BuiltInTypes.SECRET, secret).json().get("data")));
        ManagerExtension.settle();

        assertThat(series("jolm_certificate_expiration_timestamp_seconds{"))
                .filteredOn(line -> line.contains("namespace=\"" + tenant.namespace() + "\""))
                .singleElement()
                .asString()
                .contains(secret);
    }

    private static void awaitSubscriptionSeries(Tenant tenant, String... expected) {
        await().untilAsserted(() -> assertThat(series("jolm_subscription_"))
                .filteredOn(line -> line.contains("namespace=\"" + tenant.namespace() + "\""))
                .map(line -> line.substring("jolm_subscription_".length()))
                .containsExactlyInAnyOrder(expected));
    }

    private static double value(String series) {
        return Double.parseDouble(series(series + " ").get(0).substring(series.length()));
    }

    private static List<String> series(String text) {
        InetSocketAddress address = ManagerExtension.manager().healthAddress().orElseThrow();
        try (InputStream body = URI.create("http://127.0.0.1:" + address.getPort() + "/metrics")
                .toURL()
                .openStream()) {
            return new String(body.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#") && line.contains(text))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
