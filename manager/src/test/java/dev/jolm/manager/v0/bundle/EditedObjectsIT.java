package dev.jolm.manager.v0.bundle;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Someone edits a ConfigMap or Secret that a bundle ships. */
@ExtendWith(ManagerExtension.class)
class EditedObjectsIT {
    @Test
    void editedKeysOutliveUpgradesAndTheOthersFollowTheBundle(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .ships(settings("{edited: a, removed: a, untouched: a, retired: a, editedAndRetired: a}"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .ships(settings("{edited: a, removed: a, untouched: b, fresh: b}"));
        TestBundle v3 = tenant.bundle("app", "3.0.0")
                .replaces(v2)
                .ships(settings("{edited: c, removed: c, untouched: c, added: c}"));
        TestCatalog catalog = install(tenant, v1);
        tenant.patch(
                BuiltInTypes.CONFIG_MAP,
                "settings",
                "data: {edited: mine, removed: null, editedAndRetired: mine, added: mine}");

        catalog.publish(v1, v2, v3);

        awaitReady(tenant, v3);
        assertThat(data(tenant, BuiltInTypes.CONFIG_MAP))
                .isEqualTo(Map.of("edited", "mine", "editedAndRetired", "mine", "added", "mine", "untouched", "c"));
    }

    @Test
    void anEditedObjectStaysWhenNoReleaseShipsItAndGoesWithTheOperator(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .ships(settings("{stores: none}"))
                .ships(settings("{stores: none}").replace("settings", "untouched"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestBundle v3 = tenant.bundle("app", "3.0.0").replaces(v2);
        TestCatalog catalog = install(tenant, v1);
        tenant.patch(BuiltInTypes.CONFIG_MAP, "settings", "data: {stores: mine}");

        catalog.publish(v1, v2, v3);

        awaitReady(tenant, v3);
        tenant.awaitGone(BuiltInTypes.CONFIG_MAP, "untouched");
        awaitSoleOwner(tenant, v3);
        assertThat(data(tenant, BuiltInTypes.CONFIG_MAP)).isEqualTo(Map.of("stores", "mine"));

        uninstall(tenant, v3);
        tenant.awaitGone(BuiltInTypes.CONFIG_MAP, "settings");
    }

    @Test
    void anEditOutlivesARollbackASecondUpgradeAndTheDeletionOfTheCsv(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").ships(settings("{stores: none}"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1);
        TestCatalog catalog = install(tenant, v1);
        tenant.patch(BuiltInTypes.CONFIG_MAP, "settings", "data: {stores: mine}");
        catalog.publish(v1, v2);
        awaitReady(tenant, v2);

        for (TestBundle release : List.of(v1, v2, v1)) {
            annotate(tenant, v1, "jolm.dev/version", release.version());
            awaitReady(tenant, release);
            awaitSoleOwner(tenant, release);
        }
        String deleted = tenant.get(ClusterServiceVersion.TYPE, v1.name()).uid();
        tenant.delete(ClusterServiceVersion.TYPE, v1.name());
        tenant.eventually(
                ClusterServiceVersion.TYPE,
                v1.name(),
                csv -> assertThat(csv.uid()).isNotEqualTo(deleted));
        awaitSoleOwner(tenant, v1);

        assertThat(data(tenant, BuiltInTypes.CONFIG_MAP)).isEqualTo(Map.of("stores", "mine"));
    }

    /** Objects that an earlier jolm wrote have no record of what was shipped. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSecretKeepsItsEditedKeysWithOrWithoutARecord(boolean recorded, Tenant tenant) {
        String secret =
                "{apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {password: %1$s, user: %1$s}}";
        TestBundle v1 = tenant.bundle("app", "1.0.0").ships(secret.formatted("one"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).ships(secret.formatted("two"));
        TestCatalog catalog = install(tenant, v1);
        if (!recorded) {
            tenant.patch(BuiltInTypes.SECRET, "settings", "metadata: {annotations: {jolm.dev/shipped-keys: null}}");
        }
        tenant.patch(BuiltInTypes.SECRET, "settings", "data: {password: bWluZQ==}");

        catalog.publish(v1, v2);

        awaitReady(tenant, v2);
        assertThat(data(tenant, BuiltInTypes.SECRET)).isEqualTo(Map.of("password", "bWluZQ==", "user", "dHdv"));
    }

    @Test
    void valuesThatWereThereBeforeTheInstallStay(Tenant tenant) {
        tenant.apply(settings("{stores: mine}"));

        install(tenant, tenant.bundle("app", "1.0.0").ships(settings("{stores: none, level: info}")));

        assertThat(data(tenant, BuiltInTypes.CONFIG_MAP)).isEqualTo(Map.of("stores", "mine", "level", "info"));
    }

    private static void awaitSoleOwner(Tenant tenant, TestBundle release) {
        String uid = tenant.get(ClusterServiceVersion.TYPE, release.name()).uid();
        tenant.eventually(
                BuiltInTypes.CONFIG_MAP,
                "settings",
                kept -> assertThat(kept.owners()).map(OwnerReference::uid).containsExactly(uid));
    }

    private static String settings(String data) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: %s}".formatted(data);
    }

    private static Map<String, String> data(Tenant tenant, ApiType type) {
        return Json.textMap(tenant.get(type, "settings").json().path("data"));
    }

    private static TestCatalog install(Tenant tenant, TestBundle first) {
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), first);
        catalog.subscribe(first);
        awaitReady(tenant, first);
        return catalog;
    }
}
