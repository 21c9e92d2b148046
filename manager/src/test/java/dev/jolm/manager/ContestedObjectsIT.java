package dev.jolm.manager;

import static dev.jolm.manager.testing.ManagerExtension.kube;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitNoCondition;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The manager against a controller that undoes its writes as fast as it sees them. */
@ExtendWith(ManagerExtension.class)
@SuppressWarnings("try")
class ContestedObjectsIT {

    @Test
    void aRunningOperatorStaysHealthyAndIsRepairedOnceTheOtherClientStops(Tenant home) throws IOException {
        TestBundle bundle = home.bundle("a", "1.0.0")
                .setInDeployment("/minReadySeconds", "1")
                .ships(
                        "{apiVersion: v1, kind: Service, metadata: {name: metrics}, spec: {clusterIP: None, selector: {a: b}}}");
        TestCatalog.of(home.ownNamespaceGroup(), bundle).subscribe(bundle);
        awaitReady(home, bundle);
        String name = bundle.packageName();

        try (ListWatcher deployment = reapply(home, BuiltInTypes.DEPLOYMENT, name, "spec: {minReadySeconds: 2}");
                ListWatcher service = reapply(home, BuiltInTypes.SERVICE, "metrics", "spec: {selector: {a: c}}")) {
            String blame = " keeps being changed by another client (field manager rival)";
            home.eventually(
                    ClusterServiceVersion.TYPE,
                    bundle.name(),
                    csv -> assertThat(csv.text("/status/phase") + ": " + csv.text("/status/message"))
                            .startsWith("Succeeded")
                            .contains("Deployment " + home.namespace() + "/" + name + blame));
            awaitCondition(home, bundle, "SelfHealingBlocked", "metrics" + blame);
            awaitCondition(home, bundle, "Ready", "True/Succeeded", name + blame);
            awaitContested(home, name);
            assertThat(metrics())
                    .contains(
                            "jolm_contested_object{cause=\"Changed\",field_manager=\"rival\",kind=\"Deployment\",name=\"%s\",namespace=\"%s\"} 1.0"
                                    .formatted(name, home.namespace()));
        }

        home.eventually(
                BuiltInTypes.DEPLOYMENT,
                name,
                found -> assertThat(found.text("/spec/minReadySeconds")).isEqualTo("1"));
        awaitNoCondition(home, bundle, "SelfHealingBlocked");
        home.eventually(
                ClusterServiceVersion.TYPE,
                bundle.name(),
                csv -> assertThat(csv.text("/status/message")).isEqualTo("install strategy completed with no errors"));
    }

    @Test
    void anOperatorThatKeepsBeingScaledToZeroIsNotReady(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").setInDeployment("/replicas", "1");
        TestCatalog.of(home.ownNamespaceGroup(), bundle).subscribe(bundle);
        awaitReady(home, bundle);

        try (ListWatcher scaler = reapply(home, BuiltInTypes.DEPLOYMENT, bundle.packageName(), "spec: {replicas: 0}")) {
            awaitCondition(home, bundle, "Ready", "False/Installing", "is not available", "(field manager rival)");
        }

        awaitReady(home, bundle);
    }

    @Test
    void contestedAnnotationsDoNotStopTheRepairOfADeployment(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0").owns("Widget");
        home.ownNamespaceGroup().applyByHand(bundle);
        home.awaitCsv(bundle.name(), CsvPhase.Succeeded);

        try (ListWatcher group = removeAnnotation(home, OperatorGroup.TYPE, Labels.PROVIDED_APIS);
                ListWatcher csv = removeAnnotation(home, ClusterServiceVersion.TYPE, Labels.TARGET_NAMESPACES)) {
            awaitContested(home, "group");
            awaitContested(home, bundle.name());
            home.delete(BuiltInTypes.DEPLOYMENT, bundle.packageName());

            assertThat(home.get(BuiltInTypes.DEPLOYMENT, bundle.packageName())
                            .text("/spec/template/metadata/annotations/" + Labels.TARGET_NAMESPACES))
                    .isEqualTo(home.namespace());
            home.awaitCsv(bundle.name(), CsvPhase.Succeeded);
        }
    }

    @Test
    void anInstallPlanThatKeepsBeingDeletedIsReportedAlthoughEachHasANewName(Tenant home) {
        TestBundle bundle = home.bundle("a", "1.0.0");
        TestCatalog.of(home.ownNamespaceGroup(), bundle).subscribe(home, bundle, "installPlanApproval: Manual");

        try (ListWatcher pruner = onChange(home, InstallPlan.TYPE, plan -> kube().delete(InstallPlan.TYPE, plan))) {
            awaitCondition(home, bundle, "Ready", "False/Resolving", "keeps being deleted by another client");
        }

        awaitPlan(home, bundle, InstallPlanPhase.RequiresApproval);
    }

    private static void awaitContested(Tenant home, String name) {
        await().untilAsserted(() -> assertThat(home.eventReasons(name)).contains("WriteContested"));
    }

    private static ListWatcher reapply(Tenant home, ApiType type, String name, String fields) {
        ObjectNode object = type.newObject(home.namespace(), name).setAll(Yaml.object(fields));
        return onChange(home, type, changed -> kube().apply(type, object, "rival"));
    }

    private static ListWatcher removeAnnotation(Tenant home, ApiType type, String key) {
        return onChange(
                home,
                type,
                changed -> home.patch(type, changed.name(), "metadata: {annotations: {" + key + ": null}}"));
    }

    private static ListWatcher onChange(Tenant home, ApiType type, Consumer<KubeObject> reaction) {
        return kube().watch(type, ListOptions.in(home.namespace()), reaction::accept);
    }

    private static String metrics() throws IOException {
        int port = ManagerExtension.manager().healthAddress().orElseThrow().getPort();
        try (var body =
                URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
            return new String(body.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
