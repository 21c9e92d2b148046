package dev.jolm.manager.source.catalog;

import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class AddressCatalogIT {
    @Test
    void whileItsServerIsAwayTheLastGoodContentServesAndNewContentFollows(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1);

        catalog.stop();
        tenant.eventually(
                CatalogSource.TYPE,
                "catalog",
                source -> assertThat(source.json().path("status").toString())
                        .contains("TRANSIENT_FAILURE", "RegistryServerError", "cannot connect", "last good content"));
        catalog.subscribe(v1);
        awaitReady(tenant, v1);
        awaitCondition(tenant, v1, "CatalogSourcesUnhealthy", "True/UnhealthyCatalogSourceFound", "/catalog unhealthy");

        catalog.restartWith(v1, v2);
        awaitReady(tenant, v2);
        awaitCondition(tenant, v1, "CatalogSourcesUnhealthy", "False/AllCatalogSourcesHealthy");
    }

    @Test
    void aRemovedCatalogLeavesTheOperatorAloneAndItsReturnClearsTheConditions(Tenant tenant, @TempDir Path emptyCache) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app);
        catalog.subscribe(app);
        awaitReady(tenant, app);
        ManagerExtension.settle();
        String untouched = tenant.get(ClusterServiceVersion.TYPE, app.name()).resourceVersion();

        // Without its copy of the inline bundle, the manager needs the catalog to repair the operator.
        ManagerExtension.stop();
        ManagerExtension.kube()
                .list(BuiltInTypes.CONFIG_MAP, ListOptions.in(ManagerExtension.GLOBAL_NAMESPACE))
                .stream()
                .filter(configMap -> configMap.name().startsWith("jolm-bundle-"))
                .forEach(copy -> ManagerExtension.kube().delete(BuiltInTypes.CONFIG_MAP, copy));
        tenant.delete(CatalogSource.TYPE, "catalog");
        ManagerExtension.restartWithCache(emptyCache);
        awaitCondition(tenant, app, "CatalogSourcesUnhealthy", "True/", "/catalog missing");
        awaitCondition(tenant, app, "SelfHealingBlocked", "True/BundleUnavailable");

        catalog.register();
        awaitReady(tenant, app);
        awaitNoCondition(tenant, app, "ResolutionFailed");
        awaitNoCondition(tenant, app, "SelfHealingBlocked");
        assertThat(tenant.get(ClusterServiceVersion.TYPE, app.name()).resourceVersion())
                .isEqualTo(untouched);
    }

    @Test
    void aBrokenCatalogHoldsUpOnlyWhatNeedsIt(Tenant tenant) {
        tenant.apply(
                "{apiVersion: operators.coreos.com/v1alpha1, kind: CatalogSource, metadata: {name: broken}, spec: {sourceType: helm}}");
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestBundle other = tenant.bundle("other", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        TestCatalog.subscribe(tenant, new ObjectKey(tenant.namespace(), "broken"), other.packageName(), "{}");

        awaitReady(tenant, app);
        awaitCondition(tenant, other, "Ready", "False/CatalogUnavailable", "spec.sourceType \"helm\" is unknown");
        assertThat(tenant.get(CatalogSource.TYPE, "broken").text("/status/reason"))
                .isEqualTo("SpecInvalidError");
    }

    @Test
    void aGroupCanShutOutGlobalCatalogs(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        tenant.ownNamespaceGroup()
                .patch(
                        OperatorGroup.TYPE,
                        "group",
                        "metadata: {annotations: {olm.operatorframework.io/exclude-global-namespace-resolution: 'true'}}");
        new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace())
                .publish(app)
                .subscribe(app);
        awaitCondition(tenant, app, "ResolutionFailed", "True/ConstraintsNotSatisfiable");

        tenant.patch(OperatorGroup.TYPE, "group", "metadata: {annotations: null}");
        awaitReady(tenant, app);
    }

    @Test
    void deprecationsBecomeConditions(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        CatalogPackage plain = TestCatalog.content(app).find(app.packageName()).orElseThrow();
        Catalog deprecated = Catalog.of(List.of(new CatalogPackage(
                plain.name(), "stable", plain.channels(), plain.bundles(), "use another", plain.display())));
        TestCatalog catalog =
                new TestCatalog(tenant.ownNamespaceGroup(), tenant.namespace(), "catalog").publish(deprecated);
        catalog.subscribe(app);

        awaitCondition(tenant, app, "PackageDeprecated", "True/: olm.package/" + app.packageName() + ": use another");
        awaitCondition(tenant, app, "Deprecated", "use another");

        catalog.publish(app);
        awaitNoCondition(tenant, app, "Deprecated");
    }
}
