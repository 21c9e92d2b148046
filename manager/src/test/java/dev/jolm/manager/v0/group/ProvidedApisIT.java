package dev.jolm.manager.v0.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class ProvidedApisIT {
    private static final String CONFLICT = "InterOperatorGroupOwnerConflict";

    @Test
    void theGroupThatCausesAnOverlapYieldsEvenWithTheOlderInstall(Tenant older, Tenant younger) {
        TestBundle bundle = older.bundle("a", "1.0.0").owns("Widget");
        String api = bundle.api("Widget").gvk().toString();
        older.ownNamespaceGroup().applyByHand(bundle);
        older.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        awaitNextSecond();
        younger.ownNamespaceGroup().applyByHand(bundle);
        younger.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        String deployment =
                younger.get(BuiltInTypes.DEPLOYMENT, bundle.packageName()).uid();
        awaitNextSecond();

        older.group(older.namespace(), younger.namespace());

        assertThat(older.awaitCsv(bundle.name(), CsvPhase.Failed, CONFLICT)
                        .status()
                        .message())
                .contains(younger.namespace() + "/group");
        older.awaitGone(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        awaitListed(older, "");

        // Nor does it win by listing the API again, once the other's targets are the newer ones.
        awaitNextSecond();
        younger.group(younger.namespace(), older.namespace());
        ManagerExtension.settle();
        younger.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        older.patch(OperatorGroup.TYPE, "group", "metadata: {annotations: {olm.providedAPIs: " + api + "}}");
        awaitListed(older, "");
        younger.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        assertThat(younger.get(BuiltInTypes.DEPLOYMENT, bundle.packageName()).uid())
                .isEqualTo(deployment);

        younger.delete(ClusterServiceVersion.TYPE, bundle.name());
        awaitListed(younger, "");
        older.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        awaitListed(older, api);
    }

    @Test
    void ofManyThatStartAtOnceOnlyOneEverRuns(Tenant shared) {
        TestBundle bundle = shared.bundle("a", "1.0.0").owns("Widget");
        List<Tenant> tenants =
                Stream.generate(ManagerExtension::newTenant).limit(4).toList();
        ManagerExtension.stop();
        tenants.forEach(tenant -> tenant.group(shared.namespace()).applyByHand(bundle));
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();

        ManagerExtension.restart();

        await().untilAsserted(() -> assertThat(tenants)
                .extracting(tenant ->
                        tenant.get(ClusterServiceVersion.TYPE, bundle.name()).text("/status/reason"))
                .containsExactlyInAnyOrder("InstallSucceeded", CONFLICT, CONFLICT, CONFLICT));
        assertThat(audit.writes().stream()
                        .filter(write -> write.resource().equals("deployments"))
                        .map(ManagerAuditLog.Request::namespace)
                        .distinct())
                .hasSize(1);
    }

    @Test
    void aStaticGroupReservesApisOfAnyVersionAndIsNeverWritten(Tenant guard, Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String reserved = "Widget.v2." + bundle.api("Widget").gvk().group();
        staticGroup(guard, home.namespace(), reserved);
        guard.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.json().at("/status/namespaces")).hasSize(1));

        home.ownNamespaceGroup().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Failed, CONFLICT);

        staticGroup(guard, guard.namespace(), reserved);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        awaitListed(guard, reserved);
    }

    @Test
    void aStaticGroupAdmitsOnlyWhatItLists(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String api = bundle.api("Widget").gvk().toString();
        staticGroup(home, home.namespace(), "");
        home.applyByHand(bundle);

        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Failed, "CannotModifyStaticOperatorGroupProvidedAPIs")
                        .status()
                        .message())
                .contains(api);

        staticGroup(home, home.namespace(), api);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
    }

    /** Kubernetes keeps times to the second. */
    private static void awaitNextSecond() {
        String now = KubeTimeFormat.format(Instant.now());
        await().until(() -> KubeTimeFormat.format(Instant.now()).compareTo(now) > 0);
    }

    private static void staticGroup(Tenant tenant, String target, String apis) {
        tenant.apply(
                "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: group, annotations: {olm.providedAPIs: '%s'}}, spec: {staticProvidedAPIs: true, targetNamespaces: [%s]}}"
                        .formatted(apis, target));
    }

    private static void awaitListed(Tenant tenant, String apis) {
        tenant.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.annotation(Labels.PROVIDED_APIS)).contains(apis));
    }
}
