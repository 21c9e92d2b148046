package dev.jolm.manager.v0.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.time.Clock;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class OperatorIT {
    @Test
    void aLabelOnACsvSpreadsAndMakesAnOperatorThatGoesWithTheCsv(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        String name = bundle.packageName() + "." + home.namespace();
        String label = Labels.COMPONENT_PREFIX + name;
        home.group().applyByHand(bundle);
        home.patch(BuiltInTypes.CRD, bundle.crdName("Widget"), "metadata: {labels: {olm.managed: 'true'}}");
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        home.patch(ClusterServiceVersion.TYPE, bundle.name(), "metadata: {labels: {" + label + ": ''}}");

        awaitKinds(
                home,
                name,
                "ClusterRole",
                "ClusterRoleBinding",
                "ClusterServiceVersion",
                "CustomResourceDefinition",
                "Deployment",
                "OperatorCondition",
                "Role",
                "RoleBinding",
                "ServiceAccount");
        assertThat(home.get(Operator.TYPE, name).text("/status/components/refs/2/conditions/0/type"))
                .isEqualTo("Succeeded");

        home.delete(Operator.TYPE, name);
        home.patch(BuiltInTypes.CRD, bundle.crdName("Widget"), "metadata: {labels: {" + label + ": null}}");
        home.get(Operator.TYPE, name);
        home.eventually(
                BuiltInTypes.CRD,
                bundle.crdName("Widget"),
                crd -> assertThat(crd.labels()).containsKey(label));

        home.delete(ClusterServiceVersion.TYPE, bundle.name());
        home.awaitGone(Operator.TYPE, name);
        ManagerExtension.settle();
        assertThat(home.find(Operator.TYPE, name)).isEmpty();
    }

    @Test
    void aUsersOwnOperatorListsWhatTheyLabel(Tenant home) {
        String name = home.namespace() + "-" + "x".repeat(70);
        String label = OperatorComponentLabel.forOperator(name);
        home.apply(Operator.TYPE.newObject("", name));
        home.eventually(
                Operator.TYPE,
                name,
                operator -> assertThat(operator.text("/status/components/labelSelector/matchExpressions/0/key"))
                        .isEqualTo(label));

        home.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: unmanaged, labels: {" + label + ": ''}}}");
        home.patch(BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {" + label + ": ''}}");
        awaitKinds(home, name, "Namespace");

        home.patch(BuiltInTypes.NAMESPACE, "$NS", "metadata: {labels: {" + label + ": null}}");
        awaitKinds(home, name);
    }

    @Test
    void aSubscriptionHasAnOperatorBeforeAnythingIsInstalled(Tenant home) {
        home.apply(
                "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: sub}, spec: {name: absent, source: none, sourceNamespace: $NS}}");

        awaitKinds(home, "absent.$NS", "Subscription");
    }

    @Test
    void anUpgradeLeavesTheLatestPlanAndReleaseAsComponents(Tenant home) {
        TestBundle first = home.bundle("a", "1.0.0").owns("Widget");
        TestBundle second = home.bundle("a", "2.0.0").owns("Widget").replaces(first);
        String name = first.packageName() + ".$NS";
        TestCatalog.of(home.ownNamespaceGroup(), first, second).subscribe(home, first, "startingCSV: " + first.name());

        String plan = SubscriptionSteps.awaitReady(home, second)
                .status()
                .installPlanRef()
                .name();

        awaitKinds(
                home,
                name,
                "ClusterServiceVersion",
                "CustomResourceDefinition",
                "Deployment",
                "InstallPlan",
                "OperatorCondition",
                "Role",
                "RoleBinding",
                "ServiceAccount",
                "Subscription");
        home.eventually(
                Operator.TYPE,
                name,
                operator -> assertThat(
                                operator.json().at("/status/components/refs").findValuesAsText("name"))
                        .contains(plan, second.name()));
        assertThat(SubscriptionSteps.plans(home)).hasSize(2);
    }

    @Test
    void whatAnUninstallLeavesNeitherKeepsTheOperatorNorBringsItBack(Tenant home) {
        String shared = "{apiVersion: v1, kind: ConfigMap, metadata: {name: shared}, data: {a: b}}";
        TestBundle staying = home.bundle("staying", "1.0.0").ships(shared);
        TestBundle leaving = home.bundle("leaving", "1.0.0").owns("Widget").ships(shared);
        String name = leaving.packageName() + "." + home.namespace();
        TestCatalog catalog = TestCatalog.of(home.ownNamespaceGroup(), staying, leaving);
        for (TestBundle bundle : List.of(staying, leaving)) {
            catalog.subscribe(bundle);
            SubscriptionSteps.awaitReady(home, bundle);
        }
        home.eventually(
                BuiltInTypes.CONFIG_MAP,
                "shared",
                found -> assertThat(found.labels()).containsKey(OperatorComponentLabel.forOperator(name)));
        home.get(Operator.TYPE, name);

        SubscriptionSteps.uninstall(home, leaving);

        home.awaitGone(Operator.TYPE, name);
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(home.find(Operator.TYPE, name)).isEmpty();
        assertThat(home.find(Operator.TYPE, staying.packageName() + ".$NS")).isPresent();
    }

    @Test
    void anOperatorThatWasThereBeforeGoesWithItsSubscriptionEvenWhileNoManagerRuns(Tenant home) {
        home.apply(Operator.TYPE.newObject("", "absent." + home.namespace()));
        home.apply(
                "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: sub}, spec: {name: absent, source: none, sourceNamespace: $NS}}");
        awaitKinds(home, "absent.$NS", "Subscription");

        ManagerExtension.stop();
        home.delete(Subscription.TYPE, "sub");
        ManagerExtension.restart();

        home.awaitGone(Operator.TYPE, "absent.$NS");
    }

    @Test
    void aCacheThatLagsBehindAnUninstallDoesNotBringTheOperatorBack(Tenant home) {
        String name = "absent." + home.namespace();
        ManagerExtension.stop();
        home.apply(
                "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: sub, labels: {operators.coreos.com/absent.$NS: ''}}, spec: {name: absent, source: none, sourceNamespace: $NS}}");
        KubeClient kube = ManagerExtension.kube();
        var caches = new CacheRegistry(kube, Clock.systemUTC(), manager -> false, KubernetesKindCaches.MANAGED);
        var olm = new OlmCaches(caches);
        var rbac = new RbacCaches(caches);
        var builtIn = new KubernetesKindCaches(caches);
        try (caches) {
            await().until(caches.start()::isDone);
        }
        home.delete(Subscription.TYPE, "sub");

        new OperatorReconciler(
                        olm,
                        rbac,
                        builtIn,
                        caches,
                        kube,
                        new ObjectWriter(
                                kube,
                                caches,
                                new EventRecorder(kube, Clock.systemUTC(), "test"),
                                Clock.systemUTC(),
                                TrustedInstallerAdmissionPolicies.VIA_MANAGER))
                .reconcile(ObjectKey.cluster(name));

        assertThat(olm.subscriptions.in(home.namespace())).hasSize(1);
        assertThat(home.find(Operator.TYPE, name)).isEmpty();
    }

    private static void awaitKinds(Tenant home, String name, String... kinds) {
        home.eventually(
                Operator.TYPE,
                name,
                operator -> assertThat(Json.items(operator.json().at("/status/components/refs"))
                                .map(ref -> ref.path("kind").asText()))
                        .containsExactly(kinds));
    }
}
