package dev.jolm.manager.v0.crd;

import static dev.jolm.manager.testing.CrdVersions.CRD;
import static dev.jolm.manager.testing.CrdVersions.apps;
import static dev.jolm.manager.testing.CrdVersions.createApp;
import static dev.jolm.manager.testing.CrdVersions.release;
import static dev.jolm.manager.testing.CrdVersions.served;
import static dev.jolm.manager.testing.CrdVersions.stored;
import static dev.jolm.manager.testing.CrdVersions.storedVersions;
import static dev.jolm.manager.testing.CrdVersions.unserved;
import static dev.jolm.manager.testing.CrdVersions.versionsWith;
import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An upgrade drops a version in which objects are stored. */
@ExtendWith(ManagerExtension.class)
class StorageMigrationProgressIT {
    private static final String OLD = stored("v1alpha1", "size", "legs");

    @Test
    void objectsAreRewrittenAndCanStillBeApplied(Tenant tenant) {
        TestBundle v1 = release(tenant, "app", "1.0.0", OLD);
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size"), served("v1alpha1", "size", "legs"))
                .replaces(v1);
        TestBundle v3 = release(tenant, "app", "3.0.0", stored("v1", "size")).replaces(v2);
        TestCatalog catalog = install(tenant, v1, "{size: big}");

        catalog.publish(v1, v2, v3);

        awaitReady(tenant, v3);
        assertThat(storedVersions(tenant)).containsExactly("v1");
        assertThat(versionsWith(tenant, "served")).containsExactly("v1");
        assertThat(tenant.get(apps(tenant, "v1"), "one").text("/spec/size")).isEqualTo("big");
        awaitApplicable(tenant, "v1");
    }

    @Test
    void objectsCanStillBeAppliedAfterAVersionThatStoredNothingIsRemoved(Tenant tenant) {
        TestBundle v1 = release(tenant, "app", "1.0.0", stored("v1", "size"), served("v1alpha1", "size"));
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size")).replaces(v1);

        install(tenant, v1, "{size: big}").publish(v1, v2);

        awaitReady(tenant, v2);
        awaitApplicable(tenant, "v1");
    }

    @Test
    void aValueThatTheNewVersionLacksRefusesItWithTheCommands(Tenant tenant) {
        TestBundle v1 = release(tenant, "app", "1.0.0", OLD);
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size")).replaces(v1);

        install(tenant, v1, "{size: big, legs: six}").publish(v1, v2);

        awaitCondition(
                tenant,
                v1,
                "Ready",
                "False/UnsafeCrdChange",
                "removes version v1alpha1",
                "/one (spec.legs)",
                "drops any values that v1 cannot store",
                "add the bundle's version v1",
                "kubectl replace",
                "--subresource=status");
        tenant.awaitCsv(v1.name(), CsvPhase.Succeeded);
        assertThat(versionsWith(tenant, "served")).containsExactly("v1alpha1");

        tenant.patch(apps(tenant, "v1alpha1"), "one", "spec: {legs: null}");
        awaitReady(tenant, v2);
        assertThat(tenant.get(apps(tenant, "v1"), "one").text("/spec/size")).isEqualTo("big");
    }

    @Test
    void aValueInAVersionThatIsNoLongerServedIsNotOverwritten(Tenant tenant) {
        TestBundle v1 = release(tenant, "app", "1.0.0", OLD);
        TestBundle hidden = release(tenant, "app", "1.0.0", stored("v1", "size"), unserved("v1alpha1", "size", "legs"));
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size")).replaces(v1);
        tenant.apply(v1.manifests().others().get(0).json());
        createApp(tenant, "v1alpha1", "one", "{size: big, legs: six}");
        tenant.apply(hidden.manifests().others().get(0).json());

        TestCatalog.of(tenant.ownNamespaceGroup(), hidden, v2).subscribe(tenant, v1, "startingCSV: " + v1.name());

        awaitCondition(tenant, v1, "UpgradeHeldBack", "True/FieldsInUse", "/one", "spec.legs");
        KubeObject migrated = tenant.get(BuiltInTypes.CRD, CRD);
        assertThat(storedVersions(tenant)).containsExactly("v1");
        assertThat(migrated.annotations()).containsValue(tenant.namespace() + "/" + v1.name());
        assertThat(migrated.labels()).containsKey("olm.managed");
        assertThat(tenant.get(apps(tenant, "v1alpha1"), "one").text("/spec/legs"))
                .isEqualTo("six");
    }

    @Test
    void itCanBeTurnedOff(Tenant tenant) {
        TestBundle v1 = release(tenant, "app", "1.0.0", OLD);
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size")).replaces(v1);
        TestCatalog catalog = install(tenant, v1, "{size: big}");
        annotate(tenant, v1, "jolm.dev/migrate-storage", "false");

        catalog.publish(v1, v2);

        awaitCondition(tenant, v1, "Ready", "False/UnsafeCrdChange", "jolm.dev/migrate-storage", "kubectl replace");
        assertThat(tenant.get(BuiltInTypes.CRD, CRD).generation()).isEqualTo(1);
    }

    @Test
    void itShowsProgressReportsARejectedWriteAndResumesAfterARestart(Tenant tenant) {
        migrateWithRestart(tenant, 600, Duration.ofMinutes(2));
    }

    @Test
    @Tag("long")
    void itMigratesFiftyThousandObjects(Tenant tenant) {
        migrateWithRestart(tenant, 50_000, Duration.ofMinutes(30));
    }

    private static void migrateWithRestart(Tenant tenant, int count, Duration patience) {
        TestBundle v1 = release(tenant, "app", "1.0.0", OLD);
        TestBundle v2 = release(tenant, "app", "2.0.0", stored("v1", "size")).replaces(v1);
        TestCatalog catalog = install(tenant, v1, "{size: one}");
        ApiType old = apps(tenant, "v1alpha1");
        IntStream.range(1, count)
                .parallel()
                .forEach(i -> ManagerExtension.kube()
                        .create(
                                old,
                                old.newObject(tenant.namespace(), "app-" + i)
                                        .set("spec", Json.object().put("size", "app-" + i))));

        // It is the last in order, so the migration is sure to be unfinished when the manager stops.
        rejectWritesOfOne(tenant);
        List<String> messages = new CopyOnWriteArrayList<>();

        try (ListWatcher unused = ManagerExtension.kube()
                .watch(
                        InstallPlan.TYPE,
                        ListOptions.in(tenant.namespace()),
                        plan -> messages.add(plan.text("/status/message")))) {
            catalog.publish(v1, v2);
            await().atMost(patience).until(() -> readiness(tenant, v1).contains("frozen for the holidays"));
        }

        awaitCondition(tenant, v1, "Ready", "False/UnsafeCrdChange", "/one", "kubectl replace");
        assertThat(messages).anyMatch(message -> message.matches("migrating .* [1-9][0-9]+ of " + count + " done"));
        assertThat(createApp(tenant, "v1alpha1", "meanwhile", "{legs: six}").text("/spec/legs"))
                .as("a field of the running release that the next one lacks")
                .isEqualTo("six");
        tenant.delete(old, "meanwhile");
        ManagerExtension.stop();
        allowWrites(tenant);
        assertThat(storedVersions(tenant)).contains("v1alpha1");
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();

        await().atMost(patience).until(() -> storedVersions(tenant).size() == 1);
        assertThat(audit.writes().stream()
                        .takeWhile(write -> !write.resource().equals("customresourcedefinitions/status"))
                        .filter(write -> write.resource().equals("apps"))
                        .map(ManagerAuditLog.Request::name)
                        .distinct())
                .as("the objects that were rewritten after the restart")
                .hasSizeBetween(1, 250);
        await().atMost(patience).until(() -> readiness(tenant, v1).startsWith(v2.name() + " is running"));
        assertThat(storedVersions(tenant)).containsExactly("v1");
        await().ignoreException(ApiException.class)
                .atMost(patience)
                .untilAsserted(() -> assertThat(tenant.list(apps(tenant, "v1")))
                        .hasSize(count)
                        .allMatch(app -> app.text("/spec/size").equals(app.name())));
    }

    private static void awaitApplicable(Tenant tenant, String version) {
        tenant.eventually(
                BuiltInTypes.CRD,
                CRD,
                crd -> assertThat(crd.annotations()).doesNotContainKey("jolm.dev/removed-versions"));
        assertThat(createApp(tenant, version, "one", "{size: small}").text("/spec/size"))
                .isEqualTo("small");
    }

    private static void rejectWritesOfOne(Tenant tenant) {
        tenant.apply("""
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicy
                metadata: {name: $NS}
                spec:
                  matchConstraints:
                    resourceRules: [{apiGroups: [$NS.example.com], apiVersions: ["*"], operations: [UPDATE], resources: [apps]}]
                  validations: [{expression: "object.metadata.name != 'one'", message: frozen for the holidays}]
                ---
                apiVersion: admissionregistration.k8s.io/v1
                kind: ValidatingAdmissionPolicyBinding
                metadata: {name: $NS}
                spec: {policyName: $NS, validationActions: [Deny]}
                """);
    }

    private static void allowWrites(Tenant tenant) {
        tenant.delete(
                ApiType.clusterScoped(
                        "admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", "validatingadmissionpolicies"),
                "$NS");
    }

    private static String readiness(Tenant tenant, TestBundle bundle) {
        return tenant.get(Subscription.TYPE, bundle.packageName())
                .rawCondition("Ready")
                .path("message")
                .asText();
    }

    private static TestCatalog install(Tenant tenant, TestBundle first, String spec) {
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), first);
        catalog.subscribe(first);
        awaitReady(tenant, first);
        createApp(tenant, "v1alpha1", "one", spec);
        return catalog;
    }
}
