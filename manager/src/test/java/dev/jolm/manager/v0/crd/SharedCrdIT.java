package dev.jolm.manager.v0.crd;

import static dev.jolm.manager.testing.CrdVersions.CRD;
import static dev.jolm.manager.testing.CrdVersions.apps;
import static dev.jolm.manager.testing.CrdVersions.createApp;
import static dev.jolm.manager.testing.CrdVersions.release;
import static dev.jolm.manager.testing.CrdVersions.served;
import static dev.jolm.manager.testing.CrdVersions.stored;
import static dev.jolm.manager.testing.CrdVersions.unserved;
import static dev.jolm.manager.testing.CrdVersions.versionsWith;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static dev.jolm.manager.testing.SubscriptionSteps.uninstall;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A release meets a CRD that someone else wrote. */
@ExtendWith(ManagerExtension.class)
class SharedCrdIT {
    @Test
    void anotherPackagesOlderCopyLeavesTheLiveSchemaThroughItsUpgrades(Tenant first, Tenant second) {
        installWithBackup(first, stored("v1", "size", "backup"));
        TestBundle b1 = release(first, "b", "1.0.0", stored("v1", "size"));
        TestBundle b2 = release(first, "b", "2.0.0", stored("v1", "size")).replaces(b1);

        TestCatalog.of(second.ownNamespaceGroup(), b1, b2).subscribe(second, b1, "startingCSV: " + b1.name());

        awaitReady(second, b2);
        assertBackupSurvives(first);
    }

    @Test
    void aDependencysOlderCopyLeavesTheLiveSchema(Tenant first, Tenant second) {
        installWithBackup(first, stored("v1", "size", "backup"));
        TestBundle library = release(first, "library", "1.0.0", stored("v1", "size"));
        TestBundle top = first.bundle("top", "1.0.0").requiresPackage(library, ">=1.0.0");

        TestCatalog.of(second.ownNamespaceGroup(), library, top).subscribe(top);

        awaitReady(second, top);
        assertBackupSurvives(first);
    }

    @Test
    void aCrdThatWasAppliedByHandKeepsItsFieldsThroughUpgrades(Tenant tenant) {
        tenant.apply(release(tenant, "chart", "1.0.0", stored("v1", "size", "backup"))
                .manifests()
                .others()
                .get(0)
                .json());
        createApp(tenant, "v1", "kept", "{size: big, backup: nightly}");
        TestBundle v1 = release(tenant, "a", "1.0.0", stored("v1", "size"));
        TestBundle v2 = release(tenant, "a", "2.0.0", stored("v1", "size")).replaces(v1);

        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());

        awaitReady(tenant, v2);
        assertBackupSurvives(tenant);
    }

    @Test
    void aCopyThatNeedsOtherFieldsIsRefusedWhileItWouldLoseOne(Tenant first, Tenant second) {
        installWithBackup(first, stored("v1", "size", "backup"));
        TestBundle b = release(first, "b", "1.0.0", stored("v1", "size", "colour"));

        TestCatalog.of(second.ownNamespaceGroup(), b).subscribe(b);

        awaitCondition(second, b, "Ready", "False/UnsafeCrdChange", first.namespace() + "/kept", "spec.backup");
        assertBackupSurvives(first);

        first.patch(apps(first, "v1"), "kept", "spec: {backup: null}");
        awaitReady(second, b);
        assertThat(first.get(BuiltInTypes.CRD, CRD).json().toString()).contains("colour");
    }

    @Test
    void anOlderReleaseAfterAnUninstallIsRefusedWhileItWouldLoseAField(Tenant tenant) {
        TestBundle newer = installWithBackup(tenant, stored("v1", "size", "backup"), unserved("v1alpha1", "size"));
        uninstall(tenant, newer);
        TestBundle older = release(tenant, "a", "1.0.0", served("v1alpha1", "size"), stored("v1", "size"));

        TestCatalog.of(tenant, older).subscribe(older);

        awaitCondition(tenant, older, "Ready", "False/UnsafeCrdChange", "kept", "spec.backup");
        assertBackupSurvives(tenant);
    }

    @Test
    void aCopyDoesNotTakeAVersionFromAnotherPackagesOperator(Tenant first, Tenant second) {
        TestBundle a = installWithBackup(first, stored("v1", "size", "backup"));
        TestBundle b = release(first, "b", "1.0.0", stored("v2", "size", "backup"));

        TestCatalog.of(second.ownNamespaceGroup(), b).subscribe(b);

        awaitCondition(second, b, "Ready", "False/ObjectConflict", a.name(), "v1");
        assertThat(versionsWith(first, "served")).containsExactly("v1");
    }

    @Test
    void anUpgradeThatRemovesAVersionWaitsForTheOtherNamespaceToLeaveItToo(Tenant first, Tenant second) {
        TestBundle v3 = release(first, "a", "3.0.0", stored("v1", "size", "backup"));
        TestBundle v4 =
                release(first, "a", "4.0.0", stored("v2", "size", "backup")).replaces(v3);
        List<TestCatalog> catalogs = Stream.of(first, second)
                .map(tenant -> TestCatalog.of(tenant.ownNamespaceGroup(), v3))
                .toList();
        catalogs.forEach(catalog -> catalog.subscribe(v3));
        awaitReady(first, v3);
        awaitReady(second, v3);

        catalogs.get(0).publish(v3, v4);
        awaitCondition(first, v3, "Ready", "False/ObjectConflict", second.namespace() + "/" + v3.name());
        catalogs.get(1).publish(v3, v4);

        awaitReady(first, v4);
        awaitReady(second, v4);
    }

    private static TestBundle installWithBackup(Tenant tenant, String... versions) {
        TestBundle a = release(tenant, "a", "3.0.0", versions);
        TestCatalog.of(tenant.ownNamespaceGroup(), a).subscribe(a);
        awaitReady(tenant, a);
        createApp(tenant, "v1", "kept", "{size: big, backup: nightly}");
        return a;
    }

    private static void assertBackupSurvives(Tenant tenant) {
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).json().toString()).contains("backup");
        assertThat(tenant.patch(apps(tenant, "v1"), "kept", "metadata: {labels: {written: again}}")
                        .text("/spec/backup"))
                .isEqualTo("nightly");
    }
}
