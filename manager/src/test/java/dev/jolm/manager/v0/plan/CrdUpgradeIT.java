package dev.jolm.manager.v0.plan;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class CrdUpgradeIT {
    private static String version(String name, boolean storage, String specProperties) {
        return "{name: %s, served: true, storage: %s, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {%s}}}}}}"
                .formatted(name, storage, specProperties);
    }

    @Test
    void withoutMigrationDroppingAStoredVersionWaitsUntilTheListIsTrimmed(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("App", "[" + version("v1alpha1", true, "") + "]");
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("App", "[" + version("v1", true, "") + ", " + version("v1alpha1", false, "") + "]");
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2).owns("App", "[" + version("v1", true, "") + "]");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        tenant.patch(
                BuiltInTypes.CRD, v1.crdName("App"), "metadata: {annotations: {jolm.dev/migrate-storage: 'false'}}");
        catalog.publish(v1, v2, v3);

        awaitCondition(tenant, v1, "Ready", "False/UnsafeCrdChange", "risk of data loss", "v1alpha1", v3.name());
        tenant.awaitCsv(v2.name(), CsvPhase.Succeeded);
        assertThat(tenant.find(ClusterServiceVersion.TYPE, v3.name())).isEmpty();

        KubeObject crd = tenant.get(BuiltInTypes.CRD, v1.crdName("App"));
        ManagerExtension.kube()
                .replaceStatus(
                        BuiltInTypes.CRD,
                        crd,
                        crd.json().withObject("/status").set("storedVersions", Json.tree(List.of("v1"))));
        awaitReady(tenant, v3);
    }

    @Test
    void aSchemaThatRefusesExistingObjectsWaitsUntilTheyFit(Tenant tenant) {
        TestBundle v1 =
                tenant.bundle("app", "1.0.0").owns("App", "[" + version("v1", true, "size: {type: integer}") + "]");
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("App", "[" + version("v1", true, "size: {type: integer, maximum: 5}") + "]");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        tenant.apply("{apiVersion: $NS.example.com/v1, kind: App, metadata: {name: big}, spec: {size: 9}}");

        catalog.publish(v1, v2);
        awaitCondition(tenant, v1, "Ready", "False/UnsafeCrdChange", "App " + tenant.namespace() + "/big", "spec.size");
        assertThat(tenant.get(BuiltInTypes.CRD, v1.crdName("App")).json().toString())
                .doesNotContain("maximum");

        tenant.patch(v1.api("App"), "big", "spec: {size: 5}");
        awaitReady(tenant, v2);
    }

    @Test
    void anOlderReleaseInASecondNamespaceLeavesTheNewerSchema(Tenant first, Tenant second) {
        TestBundle v1 = first.bundle("app", "1.0.0").owns("App", "[" + version("v1", true, "") + "]");
        TestBundle v2 = first.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("App", "[" + version("v1", true, "size: {type: integer}") + "]");
        TestCatalog.of(first.ownNamespaceGroup(), v1, v2).subscribe(v2);
        awaitReady(first, v2);

        TestCatalog.of(second.ownNamespaceGroup(), v1).subscribe(v1);
        awaitReady(second, v1);
        KubeObject crd = first.get(BuiltInTypes.CRD, v1.crdName("App"));
        assertThat(crd.annotations())
                .containsValues(first.namespace() + "/" + v2.name(), second.namespace() + "/" + v1.name());

        SubscriptionSteps.uninstall(first, v2);
        ManagerExtension.settle();
        assertThat(first.get(BuiltInTypes.CRD, crd.name())
                        .text("/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/size/type"))
                .isEqualTo("integer");
    }
}
