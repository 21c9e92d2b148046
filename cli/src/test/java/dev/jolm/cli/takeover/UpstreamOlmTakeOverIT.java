package dev.jolm.cli.takeover;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.YamlWriter;
import dev.jolm.cli.CommandResult;
import dev.jolm.engine.group.ConditionOverrideAdmissionPolicy;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.Manager;
import dev.jolm.registry.signature.SigningKey;
import dev.jolm.sandbox.PodFault;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One cluster's way from upstream to jolm and back, in order. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpstreamOlmTakeOverIT {
    private static final String PACKAGE_SERVER = "olm/packageserver";
    private static final String SERVER_SPEC =
            "{selector: {matchLabels: {app: packageserver}}, template: {metadata: {labels: {app: packageserver}},"
                    + " spec: {containers: [{name: server, image: example.invalid/olm}]}}}";

    private static final ApiType NETWORK_POLICY =
            ApiType.namespaced("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies");

    private static UpstreamCluster cluster;
    private static Manager manager;
    private static Path crds;

    @BeforeAll
    static void installUpstream(@TempDir Path cache) throws IOException {
        crds = Files.writeString(
                cache.resolve("crds.yaml"),
                OlmCrds.all().stream().map(YamlWriter::write).collect(joining("---\n")));
        Awaitility.setDefaultTimeout(Duration.ofSeconds(60));
        cluster = new UpstreamCluster(cache);
        cluster.write(BuiltInTypes.NAMESPACE, "kubectl", "metadata: {name: olm}");
        cluster.addControllers();
        cluster.write(
                OperatorGroup.TYPE,
                "kubectl",
                "{metadata: {name: olm-operators, namespace: olm}, spec: {targetNamespaces: [olm]},"
                        + " status: {namespaces: [olm], lastUpdated: '2026-01-01T00:00:00Z'}}");
        addPackageServer();
        addCatalog();
        manager = cluster.startManager();
    }

    private static void addPackageServer() {
        KubeObject csv = cluster.write(ClusterServiceVersion.TYPE, "kubectl", """
                metadata: {name: packageserver, namespace: olm, finalizers: [operators.coreos.com/csv-cleanup]}
                spec:
                  displayName: Package Server
                  installModes: [{type: OwnNamespace, supported: true}]
                  install: {strategy: deployment, spec: {deployments: [{name: packageserver, spec: %s}]}}
                  apiservicedefinitions:
                    owned:
                      - {group: packages.operators.coreos.com, version: v1, kind: PackageManifest, name: packagemanifests,
                         deploymentName: packageserver, containerPort: 5443}
                """.formatted(SERVER_SPEC));
        String labels =
                "{olm.managed: 'true', olm.owner: packageserver, olm.owner.kind: ClusterServiceVersion, olm.owner.namespace: olm}";
        cluster.write(
                BuiltInTypes.DEPLOYMENT,
                "olm",
                "{metadata: {name: packageserver, namespace: olm, labels: %s, ownerReferences: [%s]}, spec: %s}"
                        .formatted(labels, Json.tree(OwnerReference.plain(csv)), SERVER_SPEC));
        cluster.write(BuiltInTypes.API_SERVICE, "olm", """
                metadata: {name: v1.packages.operators.coreos.com, labels: %s}
                spec:
                  {group: packages.operators.coreos.com, version: v1, groupPriorityMinimum: 2000, versionPriority: 15,
                   service: {name: packageserver-service, namespace: olm, port: 5443}}
                """.formatted(labels));
    }

    private static void addCatalog() {
        KubeObject catalog = cluster.write(
                CatalogSource.TYPE,
                "kubectl",
                "{metadata: {name: apps, namespace: olm}, spec: {sourceType: configmap, configMap: apps}}");
        String metadata = "metadata: {name: %s, namespace: olm, ownerReferences: ["
                + Json.tree(OwnerReference.plain(catalog)) + "]}";
        cluster.write(BuiltInTypes.SERVICE_ACCOUNT, "catalog", metadata.formatted("apps-configmap-server"));
        cluster.write(BuiltInTypes.SERVICE_ACCOUNT, "kubectl", metadata.formatted("someone-elses"));
        cluster.write(BuiltInTypes.SERVICE, "catalog", metadata.formatted("apps") + "\nspec: {ports: [{port: 50051}]}");
        cluster.write(
                BuiltInTypes.POD,
                "catalog",
                metadata.formatted("apps-x7k2p")
                        + "\nspec: {serviceAccountName: apps-configmap-server, containers: [{name: server, image: example.invalid/opm}]}");
        cluster.write(
                Subscription.TYPE,
                "kubectl",
                "{metadata: {name: app, namespace: olm}, spec: {name: app, source: apps, sourceNamespace: olm}}");
    }

    @AfterAll
    static void close() {
        cluster.close();
    }

    @Test
    @Order(1)
    void neitherSetupNorTheManagerRunsBesideUpstream() {
        cluster.setup().assertRefused("upstream OLM is running as Deployment olm/", "add --take-over");
        cluster.setup("--take-over", "--print").assertRefused("omit --print");
        cluster.jolm("clean-up", "--yes").assertRefused("still in use");

        assertThat(manager.ready()).isNotDone();
    }

    @Test
    @Order(2)
    void everyObstacleIsToldBeforeAnythingChanges() {
        cluster.patch(
                BuiltInTypes.DEPLOYMENT,
                "olm/olm-operator",
                "metadata: {labels: {kustomize.toolkit.fluxcd.io/name: base}}");

        CommandResult result = cluster.setup("--take-over", "--yes", "--namespace=default");

        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err())
                .contains(
                        "would start Deployment olm/olm-operator again",
                        "add --namespace olm",
                        "CatalogSource olm/apps cannot be read: ConfigMap olm/apps does not exist");
        assertNothingChanged();
    }

    @Test
    @Order(2)
    void aCatalogThatThePolicyRejectsIsAnObstacleEvenIfUpstreamReadsIt(@TempDir Path temp) throws IOException {
        try (LocalRegistry registry = LocalRegistry.start()) {
            Files.writeString(
                    temp.resolve("key.pub"), SigningKey.generate().publicKey().pem());
            Path policy = Files.writeString(
                    temp.resolve("policy.yaml"),
                    "registries: [{prefix: '" + registry.address() + "', keys: [key.pub]}]");
            KubeObject unsigned =
                    readyCatalog("unsigned", registry.push("unsigned:1", TestImage.catalog("{schema: any}")));
            KubeObject hidden = readyCatalog("hidden", registry.address() + "/hidden:1");
            List<KubeObject> users = Stream.of("unsigned", "hidden")
                    .map(name -> cluster.write(
                            Subscription.TYPE,
                            "kubectl",
                            "{metadata: {name: %1$s, namespace: olm}, spec: {name: %1$s, source: %1$s, sourceNamespace: olm}}"
                                    .formatted(name)))
                    .toList();

            CommandResult result = cluster.setup("--take-over", "--yes", "--signature-policy=" + policy);
            users.forEach(user -> cluster.kube.delete(Subscription.TYPE, user));
            List.of(unsigned, hidden).forEach(catalog -> cluster.kube.delete(CatalogSource.TYPE, catalog));

            assertThat(result.exit()).isEqualTo(2);
            assertThat(result.err())
                    .containsPattern("CatalogSource olm/unsigned cannot be read: .*has no signature")
                    .contains("add olm/apps to the policy's unsignedCatalogs")
                    .doesNotContain("olm/hidden cannot be read");
            assertThat(result.out() + result.err()).containsPattern("olm/hidden .*unless it is signed");
            assertNothingChanged();
        }
    }

    private static KubeObject readyCatalog(String name, String image) {
        return cluster.write(
                CatalogSource.TYPE,
                "kubectl",
                "{metadata: {name: %s, namespace: olm}, spec: {sourceType: grpc, image: '%s'}, status: {connectionState: {lastObservedState: READY}}}"
                        .formatted(name, image));
    }

    @Test
    @Order(3)
    void aDryRunShowsWhatWouldChange() {
        cluster.patch(
                BuiltInTypes.DEPLOYMENT,
                "olm/olm-operator",
                "metadata: {labels: {kustomize.toolkit.fluxcd.io/name: null}}");
        cluster.write(BuiltInTypes.CONFIG_MAP, "kubectl", """
                metadata: {name: apps, namespace: olm}
                data:
                  packages: "[{packageName: app, defaultChannel: stable, channels: [{name: stable, currentCSV: app.v1.0.0}]}]"
                  customResourceDefinitions: "[]"
                  clusterServiceVersions: |
                    - apiVersion: operators.coreos.com/v1alpha1
                      kind: ClusterServiceVersion
                      metadata: {name: app.v1.0.0}
                      spec:
                        displayName: App
                        version: 1.0.0
                        installModes: [{type: OwnNamespace, supported: true}]
                        install: {strategy: deployment, spec: {deployments: [{name: app, spec: %s}]}}
                """.formatted(SERVER_SPEC.replace("packageserver", "app")));

        CommandResult result = cluster.setup("--take-over", "--dry-run");

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(result.out())
                .contains(
                        "olm/apps read: 1 package",
                        "Deployment olm/catalog-operator",
                        "ClusterServiceVersion olm/packageserver",
                        "Pod olm/apps-x7k2p",
                        "olm/app.v1.0.0 starts immediately")
                .doesNotContain("someone-elses");
        assertNothingChanged();
    }

    @Test
    @Order(4)
    void upstreamRunsOnIfTheServerRefusesTheDeployment() {
        // A selector cannot be changed.
        KubeObject inTheWay = cluster.write(
                BuiltInTypes.DEPLOYMENT,
                "kubectl",
                "{metadata: {name: jolm, namespace: olm}, spec: " + SERVER_SPEC + "}");

        CommandResult result = cluster.setup("--take-over", "--yes");
        cluster.kube.delete(BuiltInTypes.DEPLOYMENT, inTheWay);

        assertThat(result.exit()).isNotZero();
        assertThat(result.err()).contains("immutable").doesNotContain("Upstream OLM is stopped");
        assertThat(cluster.upstreamReplicas()).containsExactly(1, 1);
    }

    @Test
    @Order(4)
    void upstreamRunsOnIfTheServerRefusesACrd() {
        // No CRD may drop a version that is listed as stored.
        KubeObject crd = cluster.get(BuiltInTypes.CRD, "olmconfigs.operators.coreos.com");
        ObjectNode extended = Json.object();
        ArrayNode versions = crd.json().withArray("/spec/versions").deepCopy();
        versions.add(versions.get(0).<ObjectNode>deepCopy().put("name", "v9").put("storage", false));
        extended.putObject("spec").set("versions", versions);
        cluster.kube.patch(BuiltInTypes.CRD, crd.key(), extended);
        setStoredVersions(crd, "v1", "v9");

        CommandResult result = cluster.setup("--take-over", "--yes");
        setStoredVersions(crd, "v1");

        assertThat(result.exit()).isNotZero();
        assertThat(result.err()).contains("storedVersions").doesNotContain("Upstream OLM is stopped");
        assertThat(cluster.upstreamReplicas()).containsExactly(1, 1);
    }

    private static void setStoredVersions(KubeObject crd, String... versions) {
        cluster.kube.editStatus(
                BuiltInTypes.CRD,
                crd.key(),
                live -> live.json().withObject("/status").deepCopy().set("storedVersions", Json.tree(versions)));
    }

    @Test
    @Order(5)
    void aJolmThatDoesNotStartLeavesAWayBack() {
        cluster.stopManager();
        cluster.sandbox.node().hold("olm", "jolm", PodFault.UNREADY);

        CommandResult result = cluster.setup("--take-over", "--yes", "--timeout=2s");

        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("timed out waiting", "jolm hand-back -f crds.yaml -f olm.yaml");
        assertThat(cluster.upstreamReplicas()).containsExactly(0, 0);
        cluster.setup().assertRefused("add --take-over to finish");

        assertThat(cluster.jolm("teardown").exit()).isZero();
        assertThat(packageService()).isEqualTo("packageserver-service");
        assertThat(cluster.get(ClusterServiceVersion.TYPE, PACKAGE_SERVER).isDeleting())
                .isFalse();
        assertThat(cluster.get(BuiltInTypes.POD, "olm/apps-x7k2p").isDeleting()).isFalse();
    }

    @Test
    @Order(6)
    void aSecondRunFinishesIt() {
        cluster.sandbox.node().release("olm", "jolm");
        manager = cluster.startManager();

        CommandResult result = cluster.setup("--take-over", "--yes");

        assertThat(result.exit()).as(result.err()).isZero();
        await().untilAsserted(() -> assertThat(names(BuiltInTypes.DEPLOYMENT))
                .containsExactly("app", "catalog-operator", "jolm", "olm-operator"));
        cluster.settle();
        assertThat(names(ClusterServiceVersion.TYPE)).containsExactly("app.v1.0.0");
        assertThat(names(BuiltInTypes.POD)).isEmpty();
        assertThat(names(BuiltInTypes.SERVICE)).containsExactly("jolm-packages");
        assertThat(names(BuiltInTypes.SERVICE_ACCOUNT))
                .contains("someone-elses")
                .doesNotContain("apps-configmap-server");
        assertThat(names(CatalogSource.TYPE)).containsExactly("apps");
        assertThat(packageService()).isEqualTo("jolm-packages");
        assertThat(cluster.setup().exit()).isZero();
    }

    @Test
    @Order(7)
    void aPackageServerThatComesBackNeitherTakesTheApiNorRemovesIt() {
        KubeObject api = cluster.get(BuiltInTypes.API_SERVICE, UpstreamOlmDetector.PACKAGE_API);
        cluster.stopManager();
        addPackageServer();
        cluster.kube.patch(
                BuiltInTypes.API_SERVICE,
                api.key(),
                Json.object().set("spec", api.json().get("spec")));
        manager = cluster.startManager();
        cluster.settle();

        cluster.kube.delete(ClusterServiceVersion.TYPE, ObjectKey.parse(PACKAGE_SERVER));

        await().untilAsserted(
                        () -> assertThat(names(ClusterServiceVersion.TYPE)).containsExactly("app.v1.0.0"));
        assertThat(cluster.kube.get(BuiltInTypes.API_SERVICE, api.key()))
                .get()
                .matches(UpstreamOlmDetector::isServedByJolm);
    }

    @Test
    @Order(8)
    void theManagerStandsByWhileUpstreamIsBack() {
        cluster.patch(BuiltInTypes.DEPLOYMENT, "olm/olm-operator", "spec: {replicas: 1}");
        await().until(() -> !manager.isLeading());
        cluster.kube.delete(BuiltInTypes.DEPLOYMENT, ObjectKey.parse("olm/app"));

        await().until(() -> cluster.kube.list(BuiltInTypes.EVENT, ListOptions.in("olm")).stream()
                .anyMatch(event -> event.text("/reason").equals("UpstreamRunning")));
        await().during(Duration.ofMillis(500))
                .until(() -> !names(BuiltInTypes.DEPLOYMENT).contains("app"));

        cluster.patch(BuiltInTypes.DEPLOYMENT, "olm/olm-operator", "spec: {replicas: 0}");
        await().until(() -> names(BuiltInTypes.DEPLOYMENT).contains("app"));
    }

    @Test
    @Order(9)
    void aTeardownLeavesUpstreamWhatItNeedsToStartAgain() {
        cluster.stopManager();
        assertThat(cluster.kube.list(ConditionOverrideAdmissionPolicy.POLICY, ListOptions.ALL))
                .hasSize(3);

        assertThat(cluster.jolm("teardown").exit()).isZero();

        assertThat(cluster.kube.list(ConditionOverrideAdmissionPolicy.POLICY, ListOptions.ALL))
                .isEmpty();
        assertThat(cluster.kube.list(ConditionOverrideAdmissionPolicy.BINDING, ListOptions.ALL))
                .isEmpty();
        assertThat(cluster.kube.get(BuiltInTypes.CLUSTER_ROLE, ObjectKey.cluster("jolm-trusted-installer")))
                .isEmpty();
        assertThat(names(BuiltInTypes.DEPLOYMENT))
                .contains("app", "catalog-operator", "olm-operator")
                .doesNotContain("jolm");
        assertThat(names(Subscription.TYPE)).containsExactly("app");
        assertThat(cluster.kube.get(BuiltInTypes.API_SERVICE, ObjectKey.cluster(UpstreamOlmDetector.PACKAGE_API)))
                .isEmpty();
    }

    @Test
    @Order(10)
    void aHandBackRefusesWhatItCannotDoSafely() throws IOException {
        cluster.jolm("clean-up", "--yes").assertRefused("without any OLM");
        cluster.jolm("hand-back", "-f", cluster.manifests("v0.46.0")).assertRefused("lack the CRD", "-f crds.yaml");
        KubeObject lease = cluster.write(
                BuiltInTypes.LEASE,
                "kubectl",
                "{metadata: {name: jolm, namespace: olm}, spec: {holderIdentity: laptop, renewTime: '2999-01-01T00:00:00.000000Z'}}");
        handBack("v0.46.0", "--yes").assertRefused("holds the Lease olm/jolm");
        cluster.kube.delete(BuiltInTypes.LEASE, lease);
        cluster.patch(CatalogSource.TYPE, "olm/apps", "spec: {updateStrategy: {}}");
        handBack("v0.46.0", "--yes", "--force")
                .assertRefused("CatalogSource olm/apps has an empty spec.updateStrategy");
        cluster.patch(CatalogSource.TYPE, "olm/apps", "spec: {updateStrategy: null}");
        manager = cluster.startManager();
        assertThat(cluster.setup().exit()).isZero();
        cluster.patch(Subscription.TYPE, "olm/app", """
                metadata: {annotations: {jolm.dev/version: 1.0.0}}
                spec: {config: {resources: {limits: {cpu: '0.5'}}}}
                """);
        cluster.sandbox.node().hold("olm", "hook", PodFault.UNREADY);
        cluster.write(ClusterServiceVersion.TYPE, "kubectl", """
                metadata: {name: hook.v1, namespace: olm}
                spec:
                  displayName: Hook
                  minKubeVersion: '1.25'
                  installModes: [{type: OwnNamespace, supported: true}]
                  webhookdefinitions:
                    - {type: ValidatingAdmissionWebhook, generateName: v.hook.example.com, deploymentName: hook,
                       sideEffects: None, admissionReviewVersions: [v1]}
                  install:
                    strategy: deployment
                    spec:
                      deployments:
                        - name: hook
                          spec:
                            selector: {matchLabels: {app: hook}}
                            template:
                              metadata: {labels: {app: hook}}
                              spec:
                                volumes: [{name: cert, secret: {secretName: from-cert-manager}}]
                                containers:
                                  - name: hook
                                    image: example.invalid/hook
                                    volumeMounts: [{name: cert, mountPath: /tmp/k8s-webhook-server/serving-certs}]
                """);
        cluster.get(BuiltInTypes.DEPLOYMENT, "olm/hook");
        cluster.settle();

        CommandResult result = handBack("v0.30.0", "--yes");

        assertThat(result.exit()).as(result.err()).isEqualTo(1);
        assertThat(result.json().get("result").asText()).isEqualTo("Refused");
        assertThat(Json.texts(result.json().get("risks")))
                .satisfiesExactly(
                        risk -> assertThat(risk).contains("upstream 0.30.0 may hash Deployment app differently"),
                        risk -> assertThat(risk).contains("olm/hook.v1: it is not Succeeded"));
        assertThat(handBack("v0.30.0", "--force", "--dry-run").exit()).isZero();
        assertThat(names(BuiltInTypes.DEPLOYMENT)).contains("jolm");
        assertThat(cluster.upstreamReplicas()).containsExactly(0, 0);
        assertThat(cluster.get(Subscription.TYPE, "olm/app").text("/spec/installPlanApproval"))
                .isEmpty();
    }

    @Test
    @Order(11)
    void aHandBackLeavesWhatUpstreamComparesAndRestartsNothing() throws IOException {
        cluster.sandbox.node().release("olm", "hook");
        await().until(() -> cluster.get(ClusterServiceVersion.TYPE, "olm/hook.v1")
                .text("/status/phase")
                .equals("Succeeded"));
        cluster.settle();
        cluster.stopManager();
        cluster.write(InstallPlan.TYPE, "jolm", """
                metadata: {name: waiting, namespace: olm, annotations: {jolm.dev/fingerprint: abc}}
                spec: {approval: Manual, approved: false, clusterServiceVersionNames: [other.v1]}
                """);
        Map<String, String> rollouts = cluster.rollouts();
        Map<String, String> annotations =
                cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0").annotations();
        assertThat(annotations).containsKeys("jolm.dev/bundle", "jolm.dev/subscription-config");

        CommandResult result = handBack("v0.46.0", "--yes");

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(Json.texts(result.json().get("notes")))
                .satisfiesExactly(
                        note -> assertThat(note).contains("Subscription olm/app makes every upgrade"),
                        note -> assertThat(note).contains("Deployment olm/hook keeps running", "spec.volumes"));
        assertThat(cluster.rollouts()).isEqualTo(rollouts);
        assertThat(cluster.upstreamReplicas()).containsExactly(1, 1);
        assertThat(names(BuiltInTypes.DEPLOYMENT)).doesNotContain("jolm");
        assertThat(names(OperatorGroup.TYPE)).containsExactly("olm-operators");
        assertThat(names(InstallPlan.TYPE)).hasSize(1).doesNotContain("waiting");
        assertThat(cluster.get(Subscription.TYPE, "olm/app").text("/spec/installPlanApproval"))
                .isEqualTo("Manual");
        assertThat(cluster.get(ClusterServiceVersion.TYPE, "olm/hook.v1").text("/spec/minKubeVersion"))
                .isEqualTo("1.25.0");
        assertUpstreamsHashes();
        assertThat(handBack("v0.46.0", "--yes").json().findValuesAsText("action"))
                .containsOnly("apply");

        manager = cluster.startManager();
        assertThat(cluster.setup("--take-over", "--yes").exit()).isZero();
        cluster.settle();
        assertThat(cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0").annotations())
                .isEqualTo(annotations);
        assertThat(names(BuiltInTypes.CONFIG_MAP)).noneMatch(name -> name.startsWith("jolm-csv-"));
        assertThat(cluster.rollouts()).isEqualTo(rollouts);
    }

    private static void assertUpstreamsHashes() {
        KubeObject csv = cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0");
        KubeObject deployment = cluster.get(BuiltInTypes.DEPLOYMENT, "olm/app");
        assertThat(csv.finalizers()).containsExactly(Labels.CSV_FINALIZER);
        assertThat(csv.metadata().get("annotations"))
                .isEqualTo(deployment.json().at("/spec/template/metadata/annotations"));
        assertThat(deployment.label("olm.deployment-spec-hash")).contains(Hashes.sha224Base62("""
                {"selector":{"matchLabels":{"app":"app"}},"template":{"metadata":{"labels":{"app":"app"},"annotations":%s},\
                "spec":{"containers":[{"name":"server","image":"example.invalid/olm",\
                "env":[{"name":"OPERATOR_CONDITION_NAME","value":"app.v1.0.0"}],"resources":{"limits":{"cpu":"500m"}}}]}},\
                "strategy":{},"revisionHistoryLimit":1}
                """.formatted(
                        Json.canonical(csv.metadata().get("annotations")))));
        assertThat(cluster.kube
                        .list(BuiltInTypes.VALIDATING_WEBHOOKS, ListOptions.ALL)
                        .get(0)
                        .label("olm.webhook-description-hash"))
                .contains(Hashes.sha224Base62("""
                {"generateName":"v.hook.example.com","type":"ValidatingAdmissionWebhook","deploymentName":"hook",\
                "containerPort":443,"sideEffects":"None","admissionReviewVersions":["v1"]}
                """));
    }

    @Test
    @Order(12)
    void aCleanUpDeletesOnlyWhatNothingUses() {
        String account = "olm-operator-serviceaccount";
        String role = "system:controller:operator-lifecycle-manager";
        cluster.write(BuiltInTypes.SERVICE_ACCOUNT, "kubectl", "metadata: {name: " + account + ", namespace: olm}");
        cluster.write(BuiltInTypes.CLUSTER_ROLE, "kubectl", "metadata: {name: '" + role + "'}");
        cluster.write(BuiltInTypes.CLUSTER_ROLE_BINDING, "kubectl", """
                metadata: {name: olm-operator-binding-olm}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: '%s'}
                subjects: [{kind: ServiceAccount, name: %s, namespace: olm}]
                """.formatted(role, account));
        String policy = "{metadata: {name: %s, namespace: olm}, spec: {podSelector: {matchLabels: {%s}}}}";
        cluster.write(NETWORK_POLICY, "kubectl", policy.formatted("default-deny-all-traffic", ""));
        Stream.of(
                        "olm-operator",
                        "catalog-operator",
                        "packageserver",
                        "olm-catalog-grpc-ingress",
                        "bundle-unpack-egress",
                        "mine")
                .forEach(name -> cluster.write(NETWORK_POLICY, "kubectl", policy.formatted(name, "app: " + name)));
        cluster.write(
                BuiltInTypes.SERVICE,
                "kubectl",
                "{metadata: {name: metrics, namespace: olm}, spec: {selector: {app: olm-operator}, ports: [{port: 8443}]}}");
        KubeObject borrower = cluster.write(BuiltInTypes.POD, "kubectl", """
                metadata: {name: borrower, namespace: olm}
                spec: {serviceAccountName: %s, containers: [{name: a, image: example.invalid/a}]}
                """.formatted(account));

        assertThat(cluster.jolm("clean-up", "--dry-run").out())
                .contains(
                        "delete Deployment olm/olm-operator",
                        "keep ServiceAccount olm/" + account + ": Pod olm/borrower uses it");
        assertThat(cluster.jolm("clean-up").err()).contains("add --yes");
        assertThat(cluster.upstreamReplicas()).hasSize(2);

        assertThat(cleanUp().get("kept").findValuesAsText("name"))
                .containsExactly("default-deny-all-traffic", account, "olm-operator-binding-olm", role);
        assertThat(names(NETWORK_POLICY)).containsExactly("default-deny-all-traffic", "jolm", "mine");
        assertThat(names(BuiltInTypes.DEPLOYMENT)).containsExactly("app", "hook", "jolm");
        assertThat(names(BuiltInTypes.SERVICE)).containsExactly("hook-service", "jolm-packages");

        cluster.kube.delete(BuiltInTypes.POD, borrower);
        cluster.stopManager();
        Stream.of("app", "hook")
                .forEach(name -> cluster.kube.delete(BuiltInTypes.DEPLOYMENT, new ObjectKey("olm", name)));
        assertThat(cleanUp().get("changes").findValuesAsText("name"))
                .containsExactly("default-deny-all-traffic", account, "olm-operator-binding-olm", role);
        assertThat(cleanUp().get("result").asText()).isEqualTo("Unchanged");
    }

    @Test
    @Order(13)
    void aCleanUpFindsUpstreamByItsBindingAndIgnoresATenantsLookalike() {
        Stream.of("a-tenant", "system").forEach(namespace -> {
            cluster.write(BuiltInTypes.NAMESPACE, "kubectl", "metadata: {name: " + namespace + "}");
            cluster.write(
                    NETWORK_POLICY,
                    "kubectl",
                    "{metadata: {name: default-deny-all-traffic, namespace: " + namespace
                            + "}, spec: {podSelector: {}}}");
            addStoppedController(namespace);
        });
        cluster.write(BuiltInTypes.CLUSTER_ROLE_BINDING, "kubectl", """
                metadata: {name: olm-operator-binding-system}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: any}
                subjects: [{kind: ServiceAccount, name: olm-operator-serviceaccount, namespace: system}]
                """);

        JsonNode report = cleanUp();

        assertThat(report.get("changes").findValuesAsText("namespace")).containsOnly("system");
        assertThat(report.get("changes").findValuesAsText("name"))
                .containsExactly("default-deny-all-traffic", "olm-operator", "olm-operator-binding-system");
        assertThat(report.get("kept").findValuesAsText("namespace")).containsExactly("a-tenant");
        assertThat(cleanUp().get("result").asText()).isEqualTo("Unchanged");
    }

    @Test
    @Order(14)
    void aCleanUpRefusesWhileJolmIsDeployedButDown() {
        cluster.patch(BuiltInTypes.DEPLOYMENT, "olm/jolm", "spec: {replicas: 0}");
        await().until(() -> cluster.get(BuiltInTypes.DEPLOYMENT, "olm/jolm")
                        .json()
                        .at("/status/availableReplicas")
                        .asInt()
                == 0);

        cluster.jolm("clean-up", "--dry-run").assertRefused("without any OLM");
    }

    @Test
    @Order(15)
    void aHandBackStartsNoSecondUpstream() throws IOException {
        KubeObject other = addStoppedController("system");
        cluster.patch(BuiltInTypes.DEPLOYMENT, "system/olm-operator", "spec: {replicas: 1}");

        assertThat(handBack("v0.46.0", "--force", "--dry-run").exit())
                .as("while it has no roles")
                .isZero();
        KubeObject binding = bindAsAdmin("system", other);

        CommandResult result =
                await().until(() -> handBack("v0.46.0", "--force", "--dry-run"), tried -> tried.exit() != 0);
        cluster.kube.delete(BuiltInTypes.DEPLOYMENT, other);
        cluster.kube.delete(BuiltInTypes.CLUSTER_ROLE_BINDING, binding);

        result.assertRefused("already runs as Deployment system/olm-operator");
    }

    @Test
    @Order(16)
    void aHandBackFindsTheGlobalNamespaceOfAJolmThatIsGone() throws IOException {
        assertThat(cluster.jolm("teardown").exit()).isZero();
        KubeObject subscription = cluster.write(Subscription.TYPE, "kubectl", """
                metadata: {name: far, namespace: a-tenant}
                spec: {name: far, source: all, sourceNamespace: system}
                status:
                  lastUpdated: '2026-01-01T00:00:00Z'
                  catalogHealth:
                    - {catalogSourceRef: {name: all, namespace: system}, healthy: true, lastUpdated: '2026-01-01T00:00:00Z'}
                """);

        CommandResult result = handBack("v0.46.0", "--force", "--dry-run");
        cluster.kube.delete(Subscription.TYPE, subscription);

        result.assertRefused("jolm's global catalog namespace is system");
    }

    @Test
    @Order(17)
    void aHandBackReplacesAPackageServerThatATakeOverLeftHalfDeleted() throws IOException {
        addPackageServer();
        cluster.kube.delete(ClusterServiceVersion.TYPE, ObjectKey.parse(PACKAGE_SERVER));

        CommandResult result = handBack("v0.46.0", "--force", "--yes");

        assertThat(result.exit()).as(result.err()).isZero();
        assertThat(cluster.get(ClusterServiceVersion.TYPE, PACKAGE_SERVER).isDeleting())
                .isFalse();
    }

    @Test
    @Order(18)
    void aHandBackLeavesADependencyItsPlanReference() throws IOException {
        cluster.write(InstallPlan.TYPE, "jolm", """
                metadata: {name: upgrade, namespace: a-tenant, annotations: {jolm.dev/fingerprint: abc}}
                spec: {approval: Manual, approved: false, clusterServiceVersionNames: [waiting.v2]}
                """);
        String dependency = """
                metadata: {name: %s, namespace: a-tenant, annotations: {olm.generated-by: pruned}}
                spec: {name: %<s, source: apps, sourceNamespace: olm}
                status: {lastUpdated: '2026-01-01T00:00:00Z', installedCSV: %<s.v1, %s}
                """;
        cluster.write(
                Subscription.TYPE,
                "kubectl",
                dependency.formatted(
                        "waiting", "currentCSV: waiting.v2, state: UpgradePending, installPlanRef: {name: upgrade}"));
        cluster.write(
                Subscription.TYPE,
                "kubectl",
                dependency.formatted("bare", "currentCSV: bare.v1, state: AtLatestKnown"));

        assertThat(handBack("v0.46.0", "--force", "--yes").exit()).isZero();

        assertThat(cluster.kube.list(Subscription.TYPE, ListOptions.in("a-tenant")))
                .map(found -> Stream.of("currentCSV", "state", "installPlanRef/name")
                        .map(field -> found.text("/status/" + field))
                        .collect(joining(" ")))
                .containsExactly("bare.v1 AtLatestKnown pruned", "waiting.v1 AtLatestKnown upgrade");
    }

    @Test
    @Order(19)
    void aManagerRestoresSavedAnnotationsHoweverItWasInstalled() {
        assertThat(cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0").annotations())
                .doesNotContainKey("jolm.dev/bundle");
        Stream.of("olm/olm-operator", "olm/catalog-operator")
                .forEach(key -> cluster.patch(BuiltInTypes.DEPLOYMENT, key, "spec: {replicas: 0}"));

        manager = cluster.startManager();
        await().until(() -> manager.ready().isDone());

        assertThat(cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0").annotations())
                .containsKey("jolm.dev/bundle");
        assertThat(names(BuiltInTypes.CONFIG_MAP)).noneMatch(name -> name.startsWith("jolm-csv-"));
    }

    private static KubeObject addStoppedController(String namespace) {
        return cluster.write(BuiltInTypes.DEPLOYMENT, "kubectl", """
                metadata: {name: olm-operator, namespace: %s, labels: {app: olm-operator}}
                spec:
                  replicas: 0
                  selector: {matchLabels: {app: olm-operator}}
                  template:
                    metadata: {labels: {app: olm-operator}}
                    spec: {containers: [{name: olm, image: example.invalid/olm, command: [/bin/olm]}]}
                """.formatted(namespace));
    }

    private static JsonNode cleanUp() {
        CommandResult result = cluster.jolm("clean-up", "--yes", "-ojson");
        assertThat(result.exit()).as(result.err()).isZero();
        return result.json();
    }

    private static CommandResult handBack(String release, String... flags) throws IOException {
        Path olm = cluster.manifests(
                release,
                "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: second, namespace: olm}}");
        return cluster.jolm(Stream.concat(Stream.of("hand-back", "-ojson", "-f", crds, "-f", olm), Stream.of(flags))
                .toArray());
    }

    @Test
    @Order(29)
    void aHandBackStopsIfAManagerUndoesIt() throws IOException {
        cluster.stopManager();
        cluster.kube
                .list(BuiltInTypes.DEPLOYMENT, ListOptions.in("olm").labelled(UpstreamOlmDetector.CONTROLLER_SELECTOR))
                .forEach(controller -> cluster.kube.delete(BuiltInTypes.DEPLOYMENT, controller));
        manager = cluster.startManager();
        cluster.settle();
        cluster.patch(ClusterServiceVersion.TYPE, "olm/app.v1.0.0", "metadata: {annotations: {jolm.dev/note: once}}");

        handBack("v0.46.0", "--force", "--yes");
        CommandResult result = handBack("v0.46.0", "--force", "--yes");

        assertThat(cluster.get(
                                BuiltInTypes.CONFIG_MAP,
                                "olm/jolm-csv-"
                                        + cluster.get(ClusterServiceVersion.TYPE, "olm/app.v1.0.0")
                                                .uid())
                        .text("/data/annotations"))
                .contains("jolm.dev/note");
        assertThat(result.err()).contains("a jolm manager still runs");
        assertThat(result.exit()).isNotZero();
        assertThat(cluster.upstreamReplicas()).isEmpty();
    }

    @Test
    @Order(30)
    void aTenantsLookalikePausesTheManagerOnlyOnceItHasUpstreamsRoles() {
        cluster.stopManager();
        cluster.patch(BuiltInTypes.DEPLOYMENT, "a-tenant/olm-operator", "spec: {replicas: 1}");

        manager = cluster.startManager();
        cluster.settle();
        assertThat(manager.isLeading()).isTrue();

        bindAsAdmin("a-tenant", cluster.get(BuiltInTypes.DEPLOYMENT, "a-tenant/olm-operator"));
        cluster.patch(BuiltInTypes.DEPLOYMENT, "a-tenant/olm-operator", "spec: {replicas: 2}");
        await().until(() -> !manager.isLeading());
    }

    private static KubeObject bindAsAdmin(String namespace, KubeObject deployment) {
        return cluster.write(BuiltInTypes.CLUSTER_ROLE_BINDING, "kubectl", """
                metadata: {name: admin-%s}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
                subjects: [{kind: ServiceAccount, name: %s, namespace: %1$s}]
                """.formatted(
                namespace,
                deployment.json().at("/spec/template/spec/serviceAccountName").asText("default")));
    }

    private static void assertNothingChanged() {
        assertThat(cluster.upstreamReplicas()).containsExactly(1, 1);
        assertThat(cluster.kube.get(BuiltInTypes.CLUSTER_ROLE_BINDING, ObjectKey.cluster("jolm")))
                .isEmpty();
        assertThat(names(BuiltInTypes.POD)).containsExactly("apps-x7k2p");
    }

    private static String packageService() {
        return cluster.get(BuiltInTypes.API_SERVICE, UpstreamOlmDetector.PACKAGE_API)
                .text("/spec/service/name");
    }

    private static List<String> names(ApiType type) {
        return cluster.kube.list(type, ListOptions.in("olm")).stream()
                .map(Resource::name)
                .toList();
    }
}
