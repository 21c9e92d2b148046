package dev.jolm.cli.setup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.cli.CommandResult;
import dev.jolm.client.setup.ManagerDeploymentSettings;
import dev.jolm.client.setup.ManagerInstaller;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.sandbox.PodFault;
import dev.jolm.sandbox.Sandbox;
import dev.jolm.sandbox.SandboxOptions;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/** One cluster's story in steps. Its node is simulated, so no manager runs; {@link InClusterIT} has real pods. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SetupIT {
    private static final ObjectKey JOLM = new ObjectKey("lifecycle", "jolm");
    private static final ObjectKey CATALOG = new ObjectKey("lifecycle", "operatorhubio-catalog");
    private static final ObjectKey PACKAGE_API = ObjectKey.cluster("v1.packages.operators.coreos.com");

    private Sandbox sandbox;
    private KubeClient kube;

    @BeforeAll
    void start() {
        sandbox = Sandbox.start(SandboxOptions.defaults().withoutCrds());
        kube = sandbox.kube();
    }

    @AfterAll
    void stop() {
        sandbox.close();
    }

    @Test
    @Order(1)
    void nothingIsWrittenWithoutAnImageWithoutRightsOrInADryRun() {
        var unprivileged =
                new ManagerInstaller(kube.as(new ObjectKey("default", "nobody")), null, false, Duration.ZERO);

        assertThat(jolm("setup").err()).contains("--image is required");
        assertThatThrownBy(() -> unprivileged.install(ManagerDeploymentSettings.DEFAULTS, true, Optional.empty()))
                .hasMessageContaining("cluster-admin permissions");
        assertThat(Programs.output(jolm("setup", "--image=example.com/jolm:1", "--dry-run"))
                        .lines())
                .contains("deployment.apps/jolm created (dry run)")
                .allMatch(line -> line.endsWith(" created (dry run)"));
        assertThat(jolm("teardown").err()).contains("jolm is not installed");

        assertThat(kube.list(BuiltInTypes.CRD, ListOptions.ALL)).isEmpty();
        assertThat(kube.get(BuiltInTypes.CLUSTER_ROLE_BINDING, ObjectKey.cluster("jolm")))
                .isEmpty();
    }

    @Test
    @Order(2)
    void aPodThatCrashesIsExplainedAndNoApiIsRegistered() {
        sandbox.node().hold(JOLM.namespace(), JOLM.name(), PodFault.CRASH_LOOPING);

        CommandResult first = jolm(
                "setup",
                "--image=example.com/jolm:1",
                "-n=lifecycle",
                "--timeout=0.1s",
                "--replicas=3",
                "--log-level=warn",
                "--copied-csvs=full");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> kube.list(BuiltInTypes.POD, ListOptions.ALL).size() == 1
                        && kube.get(BuiltInTypes.DEPLOYMENT, JOLM)
                                .orElseThrow()
                                .text("/status/replicas")
                                .equals("3"));
        CommandResult result = jolm("setup", "--timeout=1s");

        assertThat(first.err()).doesNotContain("PodSecurity", "deprecated");
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err())
                .contains("timed out waiting for jolm after 1 s", "keeps exiting with code 1", "check that --image");
        assertThat(kube.get(BuiltInTypes.API_SERVICE, PACKAGE_API)).isEmpty();
        assertThat(kube.get(CatalogSource.TYPE, CATALOG)).isPresent();
        sandbox.node().release(JOLM.namespace(), JOLM.name());
    }

    @Test
    @Order(3)
    void runningItAgainFinishesTheInstallAndThenChangesNothing() {
        assertThat(Programs.output(jolm("setup")).lines().filter(line -> !line.endsWith(" unchanged")))
                .containsExactly("apiservice.apiregistration.k8s.io/v1.packages.operators.coreos.com created");
        assertThat(Programs.output(jolm("setup")).lines()).isNotEmpty().allMatch(line -> line.endsWith(" unchanged"));
        jolm("setup", "-n=olm").assertRefused("installed in namespace lifecycle");
    }

    @Test
    @Order(4)
    void anUpgradeKeepsEarlierChoicesAndTheAdministratorsEdits() {
        kube.delete(CatalogSource.TYPE, CATALOG);
        kube.delete(OperatorGroup.TYPE, new ObjectKey("operators", "global-operators"));
        kube.create(OperatorGroup.TYPE, OperatorGroup.TYPE.newObject("operators", "mine"));
        ObjectNode privileged = Yaml.object("metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}}");
        kube.patch(BuiltInTypes.NAMESPACE, ObjectKey.cluster("operators"), privileged);

        Programs.output(jolm("setup", "--image=example.com/jolm:2", "--log-level=debug"));

        assertThat(deployment())
                .contains("example.com/jolm:2", "\"replicas\":3", "--copied-csvs=full", "--log-level=debug")
                .doesNotContain("--log-level=warn");
        assertThat(kube.get(CatalogSource.TYPE, CATALOG)).isEmpty();
        assertThat(kube.list(OperatorGroup.TYPE, ListOptions.in("operators")))
                .map(Resource::name)
                .containsExactly("mine");
        assertThat(kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster("operators"))
                        .orElseThrow()
                        .labels())
                .containsValue("privileged");

        Programs.output(jolm("setup", "--reset"));

        assertThat(deployment())
                .contains("example.com/jolm:2", "\"replicas\":2")
                .doesNotContain("--copied-csvs");
    }

    @Test
    @Order(5)
    void theHostsNetworkAndOtherPortsAreKeptUntilAReset() {
        jolm("setup", "--host-network").assertRefused("kubectl label --overwrite namespace lifecycle");
        kube.patch(
                BuiltInTypes.NAMESPACE,
                ObjectKey.cluster(JOLM.namespace()),
                Yaml.object("metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}}"));
        String before = deployment();

        Programs.output(jolm("setup", "--host-network", "--package-api-port=9443", "--cache-size=1Gi"));
        Programs.output(jolm("setup", "--health-port=9080"));

        assertThat(deployment())
                .contains(
                        "\"hostNetwork\":true",
                        "ClusterFirstWithHostNet",
                        "\"maxSurge\":0",
                        "\"ephemeral-storage\":\"3Gi\"")
                .contains(
                        "--package-api-port=9443",
                        "\"containerPort\":9443",
                        "--health-port=9080",
                        "\"containerPort\":9080")
                .doesNotContain("5443", "8080");
        assertThat(kube.dryRun().create(BuiltInTypes.POD, managerPod()).json().findValuesAsText("hostPort"))
                .containsExactlyInAnyOrder("9443", "9080");

        Programs.output(jolm("setup", "--reset"));

        assertThat(deployment()).isEqualTo(before);
    }

    @Test
    @Order(6)
    void aSlowStartIsNotBlamedOnTheImage() {
        sandbox.node().hold(JOLM.namespace(), JOLM.name(), PodFault.UNREADY);
        await().until(() ->
                !kube.get(BuiltInTypes.DEPLOYMENT, JOLM).orElseThrow().isTrue("Available"));
        KubeObject pod = kube.create(BuiltInTypes.POD, managerPod());
        kube.editStatus(
                BuiltInTypes.POD,
                pod.key(),
                any -> Yaml.object(
                        """
                phase: Running
                containerStatuses: [{name: manager, started: true, ready: false, state: {running: {startedAt: "%s"}}}]
                """.formatted(KubeTimeFormat.format(Instant.now().minusSeconds(90)))));

        CommandResult result = jolm("setup", "--timeout=0.1s");

        assertThat(result.err())
                .contains("readiness probe", "may still be starting", "kubectl logs slow -n lifecycle")
                .doesNotContain("--image");
        kube.delete(BuiltInTypes.POD, pod.key());
        sandbox.node().release(JOLM.namespace(), JOLM.name());
    }

    @Test
    @Order(7)
    void afterATeardownAnOperatorsNamespaceCanBeDeletedAndTakesAllWithIt() {
        kube.create(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", "team"));
        KubeObject csv = kube.create(ClusterServiceVersion.TYPE, Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: ClusterServiceVersion
                metadata: {name: app.v1, namespace: team, finalizers: [operators.coreos.com/csv-cleanup]}
                spec: {displayName: App, install: {strategy: deployment}}
                """));
        var gone = new KubeObject(ClusterServiceVersion.TYPE.newObject("team", "gone.v1"));
        kube.create(BuiltInTypes.CLUSTER_ROLE, Labels.ownedBy(csv, BuiltInTypes.CLUSTER_ROLE.newObject("", "app")));
        kube.create(
                BuiltInTypes.VALIDATING_WEBHOOKS,
                Labels.ownedBy(csv, BuiltInTypes.VALIDATING_WEBHOOKS.newObject("", "app")));
        kube.create(
                BuiltInTypes.VALIDATING_WEBHOOKS,
                Labels.ownedBy(gone, BuiltInTypes.VALIDATING_WEBHOOKS.newObject("", "gone")));
        ConditionOverrideAdmissionPolicy.objects(
                        kube.list(BuiltInTypes.CRD, ListOptions.ALL).get(0))
                .forEach(object -> kube.create(
                        ConditionOverrideAdmissionPolicy.POLICY.matches(new KubeObject(object).gvk())
                                ? ConditionOverrideAdmissionPolicy.POLICY
                                : ConditionOverrideAdmissionPolicy.BINDING,
                        object));
        await().ignoreExceptions().until(() -> kube.create(BuiltInTypes.POD, Yaml.object("""
                apiVersion: v1
                kind: Pod
                metadata: {name: catalog, namespace: team, labels: {olm.catalogSource: a}, annotations: {jolm.dev/pod-hash: b}}
                spec: {containers: [{name: server, image: example.com/catalog}]}
                """)) != null);

        String rehearsed = Programs.output(jolm("teardown", "--dry-run"));
        String done = Programs.output(jolm("teardown"));

        assertThat(rehearsed.replace(" (dry run)", "")).isEqualTo(done).contains("pod/catalog deleted");
        ListOptions own = ListOptions.ALL.labelled("app.kubernetes.io/name=jolm");
        assertThat(Stream.of(
                                BuiltInTypes.API_SERVICE,
                                BuiltInTypes.DEPLOYMENT,
                                BuiltInTypes.SERVICE,
                                BuiltInTypes.SERVICE_ACCOUNT,
                                BuiltInTypes.CLUSTER_ROLE,
                                BuiltInTypes.CLUSTER_ROLE_BINDING)
                        .flatMap(type -> kube.list(type, own).stream()))
                .isEmpty();
        assertThat(kube.list(ConditionOverrideAdmissionPolicy.POLICY, ListOptions.ALL))
                .isEmpty();
        assertThat(kube.list(BuiltInTypes.CRD, ListOptions.ALL)).hasSize(8);
        assertThat(kube.list(BuiltInTypes.VALIDATING_WEBHOOKS, ListOptions.ALL))
                .map(Resource::name)
                .containsExactly("app");
        assertThat(Programs.output(jolm("teardown"))).isEmpty();

        kube.delete(BuiltInTypes.NAMESPACE, ObjectKey.cluster("team"));

        await().atMost(Duration.ofMinutes(2))
                .until(() -> kube.get(BuiltInTypes.NAMESPACE, ObjectKey.cluster("team"))
                                .isEmpty()
                        && kube.get(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster("app"))
                                .isEmpty()
                        && kube.list(BuiltInTypes.VALIDATING_WEBHOOKS, ListOptions.ALL)
                                .isEmpty());
    }

    /** A pod as the Deployment would have it. No node runs it. */
    private ObjectNode managerPod() {
        KubeObject deployment = kube.get(BuiltInTypes.DEPLOYMENT, JOLM).orElseThrow();
        ObjectNode pod = BuiltInTypes.POD.newObject(JOLM.namespace(), "slow");
        pod.withObject("/metadata").set("labels", deployment.json().at("/spec/template/metadata/labels"));
        pod.set("spec", deployment.json().at("/spec/template/spec"));
        return OwnerReference.controlling(deployment).addTo(pod);
    }

    private String deployment() {
        return kube.get(BuiltInTypes.DEPLOYMENT, JOLM)
                .orElseThrow()
                .json()
                .path("spec")
                .toString();
    }

    private CommandResult jolm(Object... args) {
        return CommandResult.run(Stream.concat(Stream.of(args), Stream.of("--kubeconfig", sandbox.kubeconfig()))
                .toArray());
    }
}
