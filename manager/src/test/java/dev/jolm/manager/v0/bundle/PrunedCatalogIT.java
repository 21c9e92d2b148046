package dev.jolm.manager.v0.bundle;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(ManagerExtension.class)
class PrunedCatalogIT {
    @Test
    void inlineReleasesAreRepairedAndRolledBackAfterTheirPackageAndTheDiskAreGone(
            Tenant tenant, @TempDir Path emptyCache) {
        String settings = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {release: '%s'}}";
        TestBundle v1 = tenant.bundle("app", "1.0.0").ships(settings.formatted("1"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .ships(settings.formatted("2"))
                .ships(incompressible("large-a"))
                .ships(incompressible("large-b"));
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2);
        catalog.subscribe(tenant, v1, "startingCSV: " + v1.name());
        awaitReady(tenant, v2);
        await().until(() -> archived(tenant, v1).size() == 3);
        List<String> copies = archived(tenant, v1);

        ManagerExtension.stop();
        catalog.restartWith(tenant.bundle("other", "1.0.0"));
        ManagerExtension.restartWithCache(emptyCache);
        for (String source : List.of("typo", "catalog")) {
            ManagerExtension.kube()
                    .patch(
                            Subscription.TYPE,
                            new ObjectKey(tenant.namespace(), v1.packageName()),
                            Yaml.object("spec: {source: " + source + "}"));
            ManagerExtension.settle();
            assertThat(archived(tenant, v1)).as("with the source " + source).isEqualTo(copies);
        }

        tenant.delete(BuiltInTypes.CONFIG_MAP, "settings");
        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "settings").text("/data/release"))
                .isEqualTo("2");

        annotate(tenant, v1, UpgradeAnnotations.VERSION, "1.0.0");
        awaitReady(tenant, v1);
        assertThat(tenant.get(BuiltInTypes.CONFIG_MAP, "settings").text("/data/release"))
                .isEqualTo("1");
        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/NotInCatalog", "has no package " + v1.packageName());
        awaitNoCondition(tenant, v1, "SelfHealingBlocked");

        uninstall(tenant, v1);
        await().until(() -> copies.stream()
                .allMatch(name -> ManagerExtension.kube()
                        .get(BuiltInTypes.CONFIG_MAP, new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, name))
                        .isEmpty()));
    }

    /** Two of these do not fit in one ConfigMap. */
    private static String incompressible(String name) {
        byte[] noise = new byte[600_000];
        new Random(name.hashCode()).nextBytes(noise);
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, binaryData: {noise: '%s'}}"
                .formatted(name, Base64.getEncoder().encodeToString(noise));
    }

    private static List<String> archived(Tenant tenant, TestBundle bundle) {
        String history = tenant.get(Subscription.TYPE, bundle.packageName())
                .json()
                .path("status")
                .toString();
        return ManagerExtension.kube()
                .list(
                        BuiltInTypes.CONFIG_MAP,
                        ListOptions.in(ManagerExtension.GLOBAL_NAMESPACE).onlyMetadata())
                .stream()
                .filter(configMap -> configMap
                        .annotation("jolm.dev/bundle-digest")
                        .filter(history::contains)
                        .isPresent())
                .map(Resource::name)
                .toList();
    }
}
