package dev.jolm.manager.v0.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class OperatorGroupIT {
    @Test
    void aSelectorFollowsNamespacesAndLabelsThem(Tenant home, Tenant first) {
        String label = TargetNamespaceCalculator.LABEL_PREFIX + selecting(home).uid();
        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.text("/status/lastUpdated")).isNotEmpty());
        Tenant second = ManagerExtension.newTenant();

        choose(first, home.namespace());
        choose(second, home.namespace());
        awaitTargets(home, first.namespace(), second.namespace());
        first.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels()).containsEntry(label, ""));

        choose(first, "other");
        awaitTargets(home, second.namespace());
        first.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels()).doesNotContainKey(label));

        second.patch(BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {" + label + ": null}}");
        second.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels()).containsKey(label));
        home.delete(OperatorGroup.TYPE, "group");
        second.eventually(
                BuiltInTypes.NAMESPACE,
                "$NS",
                namespace -> assertThat(namespace.labels()).doesNotContainKey(label));
    }

    @Test
    void aSecondGroupIsReportedOnBothUntilItGoes(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Failed, "NoOperatorGroup");

        home.ownNamespaceGroup().apply(OperatorGroup.TYPE.newObject(home.namespace(), "second"));
        for (String name : List.of("group", "second")) {
            home.eventually(
                    OperatorGroup.TYPE,
                    name,
                    group -> assertThat(group.isTrue("MultipleOperatorGroup")).isTrue());
        }
        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Failed, "TooManyOperatorGroups")
                        .status()
                        .message())
                .contains("group, second");

        home.delete(OperatorGroup.TYPE, "second");
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.json().at("/status/conditions")).isEmpty());
    }

    @Test
    void aMissingServiceAccountIsNamedOnGroupAndCsv(Tenant home) {
        home.apply(
                "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: group}, spec: {targetNamespaces: [$NS], serviceAccountName: installer}}");
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.applyByHand(bundle);

        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Pending, "ServiceAccountNotFound")
                        .status()
                        .message())
                .contains("/installer");
        assertThat(home.get(OperatorGroup.TYPE, "group").isTrue("OperatorGroupServiceAccount"))
                .isTrue();

        KubeObject account = home.apply(BuiltInTypes.SERVICE_ACCOUNT.newObject(home.namespace(), "installer"));
        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.text("/status/serviceAccountRef/uid")).isEqualTo(account.uid()));
        home.eventually(
                BuiltInTypes.SERVICE_ACCOUNT,
                "installer",
                found -> assertThat(found.labels()).containsEntry(Labels.MANAGED, "true"));

        home.ownNamespaceGroup();
        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.json().get("status").fieldNames())
                        .toIterable()
                        .containsOnly("namespaces", "lastUpdated"));
    }

    @Test
    void anInvalidTargetIsReportedAndTheOperatorRunsOn(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.ownNamespaceGroup().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        home.group(home.namespace(), "");

        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(group.rawCondition("InvalidTargets")
                                .path("reason")
                                .asText())
                        .isEqualTo("InvalidTargetNamespace"));
        ManagerExtension.settle();
        assertThat(home.get(ClusterServiceVersion.TYPE, bundle.name()).text("/status/phase"))
                .isEqualTo("Succeeded");

        String deleted = home.get(BuiltInTypes.DEPLOYMENT, bundle.packageName()).uid();
        home.delete(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        home.eventually(
                BuiltInTypes.DEPLOYMENT,
                bundle.packageName(),
                found -> assertThat(found.uid()).isNotEqualTo(deleted));
        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Succeeded).annotations())
                .containsEntry(Labels.TARGET_NAMESPACES, home.namespace());
    }

    @Test
    void anOperatorThatCannotBeRepairedForWantOfTheServiceAccountSaysSo(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.ownNamespaceGroup().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        home.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: absent}");
        ManagerExtension.settle();

        home.delete(BuiltInTypes.DEPLOYMENT, bundle.packageName());

        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Failed, "ComponentUnhealthy")
                        .status()
                        .message())
                .contains("Deployment " + bundle.packageName(), "/absent does not exist");
        home.patch(OperatorGroup.TYPE, "group", "spec: {serviceAccountName: null}");
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
    }

    @Test
    void aMisfitRecoversWhenTheGroupIsEdited(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").modes(InstallMode.OwnNamespace);
        home.group().applyByHand(bundle);

        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Failed, "UnsupportedOperatorGroup")
                        .annotations())
                .containsEntry(Labels.TARGET_NAMESPACES, "");
        ManagerExtension.settle();
        assertThat(ManagerExtension.kube()
                        .list(BuiltInTypes.CLUSTER_ROLE, ListOptions.ALL.labelled(Labels.OWNER + "=" + bundle.name())))
                .isEmpty();

        home.ownNamespaceGroup();
        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Succeeded).annotations())
                .containsEntry(Labels.TARGET_NAMESPACES, home.namespace());
    }

    @Test
    void aGlobalOperatorStopsWhenItsGroupComesToSelectNothing(Tenant home, Tenant other) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        home.group().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        other.awaitCsv(bundle.name(), CsvPhase.Succeeded, "Copied");

        selecting(home);
        home.awaitCsv(bundle.name(), CsvPhase.Failed, "NoTargetNamespaces");
        home.awaitGone(BuiltInTypes.DEPLOYMENT, bundle.packageName());
        other.awaitGone(ClusterServiceVersion.TYPE, bundle.name());

        choose(other, home.namespace());
        assertThat(home.awaitCsv(bundle.name(), CsvPhase.Succeeded).annotations())
                .containsEntry(Labels.TARGET_NAMESPACES, other.namespace());
    }

    private static KubeObject selecting(Tenant home) {
        return home.apply(
                "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: group}, spec: {selector: {matchLabels: {served-by: $NS}}}}");
    }

    private static void choose(Tenant tenant, String value) {
        tenant.patch(BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {served-by: " + value + "}}");
    }

    private static void awaitTargets(Tenant home, String... targets) {
        home.eventually(
                OperatorGroup.TYPE,
                "group",
                group -> assertThat(Json.texts(group.json().at("/status/namespaces")))
                        .containsExactlyInAnyOrder(targets));
    }
}
