package dev.jolm.manager.source.catalog;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ConfigMapCatalogIT {
    private static final String SOURCE =
            "{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: catalog}, spec: {sourceType: configmap, configMap: content}}";
    private static final String CONNECTED = "/status/connectionState/lastConnect";
    private static final String UPDATED = "/status/configMapReference/lastUpdateTime";

    @Test
    void followsItsConfigMapAndNeverWritesToIt(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App");
        TestBundle v2 = tenant.bundle("app", "2.0.0").owns("App").replaces(v1);
        tenant.ownNamespaceGroup().apply(SOURCE);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), v1.packageName(), "{}");
        awaitStatus(tenant, "ConfigMapError", "ConfigMap " + tenant.namespace() + "/content does not exist");

        publish(tenant, v1);
        awaitReady(tenant, v1);

        tenant.patch(BuiltInTypes.CONFIG_MAP, "content", "data: {packages: '[: oops'}");
        awaitStatus(tenant, "ConfigMapError", "packages", "last good content", "READY");

        KubeObject published = publish(tenant, v1, v2);
        awaitReady(tenant, v2);
        awaitStatus(tenant, "\"resourceVersion\":\"" + published.resourceVersion() + "\"");
        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "content").resourceVersion())
                .isEqualTo(published.resourceVersion());
    }

    @Test
    void eachLoadMovesItsTimestampsByAWholeSecond(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App");
        publish(tenant, v1);
        tenant.apply(SOURCE);
        awaitStatus(tenant, "READY", "\"registryService\":{", "\"protocol\":\"grpc\"", "createdAt");
        KubeObject first = tenant.get(CatalogSource.TYPE, "catalog");
        assertThat(time(first, CONNECTED)).isAfter(time(first, UPDATED));

        KubeObject published =
                publish(tenant, v1, tenant.bundle("app", "2.0.0").owns("App").replaces(v1));
        awaitStatus(tenant, "\"resourceVersion\":\"" + published.resourceVersion() + "\"");
        KubeObject second = tenant.get(CatalogSource.TYPE, "catalog");
        assertThat(time(second, UPDATED)).isAfter(time(first, UPDATED));
        assertThat(time(second, CONNECTED)).isAfter(time(second, UPDATED)).isAfter(time(first, CONNECTED));

        ManagerExtension.restart();
        KubeObject third = tenant.eventually(
                CatalogSource.TYPE,
                "catalog",
                source -> assertThat(time(source, CONNECTED)).isAfter(time(second, CONNECTED)));
        assertThat(time(third, UPDATED)).isEqualTo(time(second, UPDATED));
    }

    @Test
    void aPackageWithCapitalsIsInstalledWithAWarning(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0").owns("App");
        publish(tenant, app);
        tenant.patch(
                BuiltInTypes.CONFIG_MAP,
                "content",
                "data: {packages: '[{packageName: MyApp, channels: [{name: stable, currentCSV: " + app.name()
                        + "}]}]'}");
        tenant.ownNamespaceGroup().apply(SOURCE);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "catalog"), app.packageName(), "name: MyApp");

        awaitReady(tenant, app);
        awaitStatus(tenant, "ContentWarnings", "MyApp");
    }

    private static Instant time(KubeObject source, String pointer) {
        return Instant.parse(source.text(pointer));
    }

    private static void awaitStatus(Tenant tenant, String... fragments) {
        tenant.eventually(
                CatalogSource.TYPE,
                "catalog",
                source -> assertThat(source.json().path("status").toString()).contains(fragments));
    }

    private static KubeObject publish(Tenant tenant, TestBundle... releases) {
        TestBundle head = releases[releases.length - 1];
        ObjectNode configMap = BuiltInTypes.CONFIG_MAP.newObject(tenant.namespace(), "content");
        configMap
                .putObject("data")
                .put(
                        "customResourceDefinitions",
                        YamlWriter.write(Json.tree(
                                List.of(head.manifests().others().get(0).json()))))
                .put(
                        "clusterServiceVersions",
                        YamlWriter.write(Json.tree(Stream.of(releases)
                                .map(release -> release.manifests().csv().json())
                                .toList())))
                .put(
                        "packages",
                        "- {packageName: %s, channels: [{name: stable, currentCSV: %s}]}"
                                .formatted(head.packageName(), head.name()));
        return tenant.apply(configMap);
    }
}
