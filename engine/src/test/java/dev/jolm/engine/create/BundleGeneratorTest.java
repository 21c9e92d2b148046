package dev.jolm.engine.create;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleGeneratorTest {
    private static final String CERT_MANAGER = """
            {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: serving},
             spec: {secretName: tls, dnsNames: [hooks.shop-system.svc], issuerRef: {name: ca}}}
            ---
            {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: ca}, spec: {ca: {secretName: root}}}
            ---
            {apiVersion: cert-manager.io/v1, kind: Certificate, metadata: {name: root},
             spec: {secretName: root, isCA: true, issuerRef: {name: self}}}
            ---
            {apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: self}, spec: {selfSigned: {}}}
            """;

    private final OperatorManifests source = new OperatorManifests();

    @Test
    void derivesTheCsvOfAClusterWideOperator() {
        CsvSpec spec = source.spec();

        assertThat(spec.deployments()).extracting(CsvSpec.Deployment::name).containsExactly("shop");
        assertThat(resources(spec.clusterPermissions())).containsExactly("carts");
        assertThat(spec.ownedCrds())
                .extracting(CsvSpec.CrdDescription::version, CsvSpec.CrdDescription::description)
                .containsExactly(tuple("v1", "A cart."));
        assertThat(InstallMode.supported(spec.installModes())).containsExactly(InstallMode.AllNamespaces);
        assertThat(source.shipped()).isEmpty();
        assertThat(source.generate().findings()).isEmpty();
    }

    @Test
    void doesNotDependOnTheOrderOfTheSource() {
        source.add(OperatorManifests.WEBHOOK)
                .role("ClusterRole", "nodes", "", "nodes")
                .binding("ClusterRoleBinding", "nodes", "ClusterRole");
        String first = source.generate().toString();
        Collections.reverse(source.objects);

        assertThat(source.generate().toString()).isEqualTo(first);
    }

    @Test
    void keepsTheRoleOfAClusterWideOperatorInItsNamespace() {
        source.role("Role", "own", "", "secrets").binding("RoleBinding", "own", "Role");

        assertThat(source.spec().permissions()).isEmpty();
        assertThat(source.shipped()).containsExactly("Role/own", "RoleBinding/own");
        assertThat(source.generate().others().toString()).doesNotContain("shop-system");
    }

    @Test
    void anAdministratorOfItsOwnNamespaceDoesNotBecomeOneOfTheCluster() {
        source.binding("RoleBinding", "cluster-admin", "ClusterRole");

        assertThat(source.spec().permissions()).isEmpty();
        assertThat(source.shipped()).contains("RoleBinding/cluster-admin");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "value: shop-system",
                "valueFrom: {fieldRef: {fieldPath: \"metadata.annotations['olm.targetNamespaces']\"}}"
            })
    void anOperatorThatMayNotWatchAllNamespacesIsNotOfferedForThem(String value) {
        source.role("Role", "own", "", "secrets")
                .binding("RoleBinding", "own", "Role")
                .container("env: [{name: WATCH_NAMESPACE, " + value + "}]");

        assertThat(InstallMode.supported(source.spec().installModes())).doesNotContain(InstallMode.AllNamespaces);
    }

    @Test
    void warnsIfADerivedModeExtendsARoleToTheCluster() {
        source.set("ClusterRoleBinding", "", "kind: RoleBinding").container("env: [{name: WATCH_NAMESPACE}]");

        assertThat(source.warnings()).singleElement().asString().contains("in every namespace", "--install-mode");
    }

    @Test
    void theNextReleaseDoesNotInheritSkips() {
        ObjectNode csv = source.generate().csv().json();
        csv.withArray("/spec/skips").add("shop.v0.9.1");
        csv.withObject("/metadata/annotations").put("olm.skipRange", "<1.0.0");
        source.earlier.add(BundleManifests.of(List.of(csv), "earlier"));

        assertThat(source.spec().skips()).containsExactly("shop.v0.9.1");

        source.version = "2.0.0";

        assertThat(source.spec().skips()).isEmpty();
        assertThat(source.generate().csv().annotation("olm.skipRange")).isEmpty();
        assertThat(source.findings(FindingSeverity.NOTE))
                .hasSize(2)
                .allMatch(note -> note.contains("not carried over"));
    }

    @Test
    void whatACsvInTheSourceNoLongerSaysIsRemoved() {
        source.add("""
                kind: ClusterServiceVersion
                metadata: {name: base}
                spec:
                  version: 0.1.0
                  skips: [shop.v0.9.1]
                  minKubeVersion: 1.30.0
                  installModes: [{type: OwnNamespace, supported: true}]
                  customresourcedefinitions: {required: [{name: dbs.example.com, version: v1, kind: Db}]}
                """);
        ObjectNode first = source.generate().csv().json();
        assertThat(first.toString()).contains("1.30.0", "dbs.example.com", "shop.v0.9.1");
        source.earlier.add(BundleManifests.of(List.of(first), "earlier"));
        source.set("ClusterServiceVersion", "", "spec: {}");

        assertThat(source.generate().csv().json().toString())
                .doesNotContain("1.30.0", "dbs.example.com", "shop.v0.9.1");
        assertThat(InstallMode.supported(source.spec().installModes())).containsExactly(InstallMode.AllNamespaces);
    }

    @Test
    void makesTheRolesOfANamespacedOperatorItsPermissions() {
        source.set("ClusterRoleBinding", "", "kind: RoleBinding");

        assertThat(resources(source.spec().permissions())).containsExactly("carts");
        assertThat(InstallMode.supported(source.spec().installModes())).containsExactly(InstallMode.OwnNamespace);

        source.container("env: [{name: WATCH_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}]");

        assertThat(source.pod().findValuesAsText("fieldPath"))
                .containsExactly("metadata.annotations['olm.targetNamespaces']");
        assertThat(InstallMode.supported(source.spec().installModes()))
                .containsExactly(InstallMode.OwnNamespace, InstallMode.SingleNamespace);
    }

    @ParameterizedTest
    @ValueSource(strings = {"args: [--watch-namespace=team-a]", "env: [{name: WATCH_NAMESPACE, value: team-a}]"})
    void warnsOfAFixedWatchNamespace(String setting) {
        assertThat(source.container(setting).warnings())
                .singleElement()
                .asString()
                .contains("ignores its OperatorGroup");
    }

    @Test
    void keepsABindingForItsOtherSubjects() {
        source.set(
                "ClusterRoleBinding",
                "",
                "subjects: [{kind: ServiceAccount, name: shop, namespace: shop-system}, {kind: Group, name: admins}]");

        assertThat(source.shipped()).containsExactly("ClusterRole/main", "ClusterRoleBinding/main");
        assertThat(source.generate().others().get(1).json().path("subjects").findValuesAsText("name"))
                .containsExactly("admins");
        assertThat(resources(source.spec().clusterPermissions())).containsExactly("carts");
    }

    @Test
    void shipsTheClusterRolesThatAnOperatorMayBindToItsOperands() {
        source.role("ClusterRole", "binder", "rbac.authorization.k8s.io", "rolebindings")
                .binding("ClusterRoleBinding", "binder", "ClusterRole");

        assertThat(source.shipped()).contains("ClusterRole/main");
    }

    @Test
    void statesKnownBuiltInRolesAndNamesTheOthers() {
        source.binding("ClusterRoleBinding", "system:auth-delegator", "ClusterRole")
                .binding("ClusterRoleBinding", "view", "ClusterRole");

        assertThat(resources(source.spec().clusterPermissions()))
                .containsExactly("carts", "tokenreviews", "subjectaccessreviews");
        assertThat(source.shipped()).containsExactly("ClusterRoleBinding/view");
        assertThat(source.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("ClusterRoleBinding/view", "not in the source"),
                        warning -> assertThat(warning).contains("shop-system hard-coded in subjects[0].namespace"));
    }

    @Test
    void resolvesAnAggregatedRole() {
        source.role("ClusterRole", "part", "", "pods")
                .set("ClusterRole/part", "/metadata", "labels: {to: main}")
                .set("ClusterRole/main", "", "aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: main}}]}");

        assertThat(resources(source.spec().clusterPermissions())).containsExactly("pods");
        assertThat(source.warnings()).singleElement().asString().contains("ClusterRole/main is aggregated");
    }

    @Test
    void widensPermissionsInAnotherNamespaceOnlyOnRequest() {
        source.role("Role", "lease", "coordination.k8s.io", "leases")
                .binding("RoleBinding", "lease", "Role")
                .set("Role", "/metadata", "namespace: kube-system")
                .set("RoleBinding", "/metadata", "namespace: kube-system");

        assertThat(source.errors()).singleElement().asString().contains("kube-system", "--keep RoleBinding/lease");

        source.keep = List.of("RoleBinding/lease");

        assertThat(resources(source.spec().clusterPermissions())).containsExactly("carts", "leases");
        assertThat(source.errors()).isEmpty();

        source.keep = List.of();
        source.omit = List.of("RoleBinding/lease");

        assertThat(source.errors()).isEmpty();
        assertThat(source.shipped()).isEmpty();
    }

    @Test
    void replacesCertManagersWiring() {
        source.add(OperatorManifests.WEBHOOK).add(CERT_MANAGER).mount("tls", "/tmp/k8s-webhook-server/serving-certs");

        assertThat(source.spec().webhookdefinitions()).singleElement().satisfies(webhook -> {
            assertThat(webhook.deploymentName()).isEqualTo("shop");
            assertThat(webhook.targetPort().asInt()).isEqualTo(9443);
            assertThat(webhook.webhookPath()).isEqualTo("/validate");
            assertThat(webhook.rules()).hasSize(1);
        });
        assertThat(source.pod().toString()).doesNotContain("volume");
        assertThat(source.shipped()).isEmpty();
        assertThat(source.generate().findings())
                .allMatch(finding -> finding.level() == FindingSeverity.NOTE)
                .extracting(CreationFinding::object)
                .containsExactlyInAnyOrder(
                        "Certificate/serving", "Issuer/ca", "Certificate/root", "Issuer/self", "Service/hooks");
    }

    @Test
    void mountsOlmsCertificateWhereTheOperatorLooksForItsOwn() {
        source.add(OperatorManifests.WEBHOOK)
                .mount("shop-admission", "/certs/")
                .container("args: [--cert=/certs/cert, --key=/certs/key]");

        assertThat(source.pod().at("/volumes/0/secret")).isEqualTo(Yaml.object("""
                secretName: shop-service-cert
                items: [{key: olmCAKey, path: ca.crt}, {key: tls.crt, path: cert}, {key: tls.key, path: key}]
                """));
        assertThat(source.warnings()).isEmpty();
    }

    @Test
    void leavesAClientCertificateAlone() {
        source.add(OperatorManifests.WEBHOOK).mount("database-tls", "/certs");

        assertThat(source.pod().findValuesAsText("secretName")).containsExactly("database-tls");
        assertThat(source.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("mounts no Secret with a serving certificate"),
                        warning -> assertThat(warning).contains("needs the Secret database-tls"));
    }

    @Test
    void stopsAtAKeystore() {
        source.add(OperatorManifests.WEBHOOK)
                .add(CERT_MANAGER)
                .mount("tls", "/certs")
                .set("Certificate/serving", "/spec", "keystores: {pkcs12: {create: true}}");

        assertThat(source.errors()).singleElement().asString().contains("Deployment/shop", "keystore");
    }

    @Test
    void narrowsARuleForAllGroupsToTheOperatorsOwn() {
        source.add(OperatorManifests.WEBHOOK)
                .set("ValidatingWebhookConfiguration", "/webhooks/0/rules/0", "apiGroups: ['*']");

        assertThat(Json.texts(
                        source.spec().webhookdefinitions().get(0).rules().get(0).path("apiGroups")))
                .containsExactly("shop.example.com");
    }

    @Test
    void warnsOfAPasswordInAVariable() {
        source.container("env: [{name: DB_PASSWORD, value: hunter2}, {name: TOKEN_FILE, value: /token}]");

        assertThat(source.warnings())
                .singleElement()
                .asString()
                .contains("DB_PASSWORD")
                .doesNotContain("hunter2");
    }

    @Test
    void givesWebhooksUniqueNames() {
        source.add(OperatorManifests.WEBHOOK).add(OperatorManifests.WEBHOOK.replace("Validating", "Mutating"));

        assertThat(source.spec().webhookdefinitions())
                .extracting(CsvSpec.Webhook::generateName)
                .containsExactly("cart.shop.example.com", "mutate.cart.shop.example.com");
    }

    @Test
    void doesNotWidenAWebhookOnOtherApisUnasked() {
        source.add(OperatorManifests.WEBHOOK)
                .set(
                        "ValidatingWebhookConfiguration",
                        "/webhooks/0",
                        "namespaceSelector: {matchLabels: {inject: enabled}}");

        assertThat(source.errors()).isEmpty();
        assertThat(source.warnings()).anyMatch(warning -> warning.contains("namespaceSelector"));

        source.set("ValidatingWebhookConfiguration", "/webhooks/0/rules/0", "{apiGroups: [''], resources: [pods]}");

        assertThat(source.errors())
                .singleElement()
                .asString()
                .contains("namespaceSelector", "--keep Webhook/cart.shop.example.com");

        source.omit = List.of("Webhook/cart.*");

        assertThat(source.spec().webhookdefinitions()).isEmpty();
        assertThat(source.generate().findings())
                .extracting(CreationFinding::level)
                .containsOnly(FindingSeverity.NOTE);
    }

    @Test
    void doesNotNarrowAWebhookOnOtherApisUnnoticed() {
        source.objects.removeIf(object -> object.kind().startsWith("ClusterRole"));
        source.role("Role", "own", "", "secrets")
                .binding("RoleBinding", "own", "Role")
                .add(OperatorManifests.WEBHOOK)
                .set("ValidatingWebhookConfiguration", "/webhooks/0/rules/0", "{apiGroups: [''], resources: [pods]}");

        assertThat(InstallMode.supported(source.spec().installModes())).containsExactly(InstallMode.AllNamespaces);
        assertThat(source.shipped()).contains("Role/own");

        source.container("env: [{name: WATCH_NAMESPACE, value: shop-system}]");

        assertThat(source.warnings()).anyMatch(warning -> warning.contains("only the watched namespaces"));
    }

    @Test
    void namesWhatTheEarlierReleaseHadAndThisOneLacks() {
        GeneratedBundle before =
                new OperatorManifests().add(OperatorManifests.WEBHOOK).generate();
        source.earlier.add(BundleManifests.of(List.of(before.csv().json()), "before"));
        source.version = "2.0.0";

        assertThat(source.warnings()).singleElement().asString().contains("had: Webhook/cart.shop.example.com");
    }

    @Test
    void rejectsAWebhookThatNoDeploymentServes() {
        source.add(OperatorManifests.WEBHOOK).set("Service", "/spec", "selector: {app: other}");

        assertThat(source.errors()).singleElement().asString().contains("Service hooks, which leads to 0 Deployments");
    }

    @Test
    void aConversionWebhookAllowsOnlyAllNamespaces() {
        source.add(OperatorManifests.WEBHOOK)
                .container("env: [{name: WATCH_NAMESPACE}]")
                .set(
                        "CustomResourceDefinition",
                        "/spec/conversion",
                        "{strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {name: hooks, path: /convert}}}}");

        assertThat(source.spec().webhookdefinitions().get(1).conversionCRDs())
                .containsExactly("carts.shop.example.com");
        assertThat(InstallMode.supported(source.spec().installModes())).containsExactly(InstallMode.AllNamespaces);
        assertThat(source.generate().others().toString()).doesNotContain("conversion");
    }

    @Test
    void needsTheResourcesOfAnApiService() {
        source.add(OperatorManifests.WEBHOOK).add("""
                {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.api.example.com},
                 spec: {group: api.example.com, version: v1, service: {name: hooks}}}
                """);

        assertThat(source.errors())
                .singleElement()
                .asString()
                .contains("--api-resource PLURAL.v1.api.example.com=KIND");

        source.apis = Map.of("prices.v1.api.example.com", "Price");

        assertThat(source.spec().ownedApiServices())
                .extracting(
                        CsvSpec.ApiServiceDescription::kind,
                        CsvSpec.ApiServiceDescription::deploymentName,
                        CsvSpec.ApiServiceDescription::containerPort)
                .containsExactly(tuple("Price", "shop", 9443));
    }

    @Test
    void replacesItsNamespaceInArgumentsAndNamesItElsewhere() {
        source.container(
                        "{args: [--namespace, shop-system, --id=shop-system, --url=https://db.shop-system.svc], env: [{name: LEASE_NS, value: shop-system}]}")
                .add(
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {file: \"a: b\\nleaderNamespace: shop-system\"}}");

        assertThat(Json.texts(source.pod().at("/containers/0/args")))
                .containsExactly(
                        "--namespace",
                        "$(OPERATOR_POD_NAMESPACE)",
                        "--id=shop-system",
                        "--url=https://db.$(OPERATOR_POD_NAMESPACE).svc");
        assertThat(source.pod().at("/containers/0/env"))
                .containsExactly(
                        Yaml.object(
                                "{name: OPERATOR_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}"),
                        Yaml.object("{name: LEASE_NS, value: $(OPERATOR_POD_NAMESPACE)}"));
        assertThat(source.warnings()).singleElement().asString().contains("ConfigMap/settings", "data.file");
        assertThat(source.generate().csv().annotation("operatorframework.io/suggested-namespace"))
                .contains("shop-system");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: extra}}",
                "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: extra}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra, namespace: monitoring}}",
                "{apiVersion: v1, kind: Secret, metadata: {name: extra}, stringData: {password: hunter2}}",
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: extra}, data: {key: '-----BEGIN PRIVATE KEY----- hunter2hunter2hunter2hunter2hunter2'}}",
                "{apiVersion: batch/v1, kind: Job, metadata: {name: extra, annotations: {helm.sh/hook: pre-install}}}"
            })
    void stopsAtWhatItCannotCarryUntilItIsOmitted(String manifest) {
        String name = ObjectPattern.of(new KubeObject(Yaml.object(manifest)));
        source.add(manifest);

        assertThat(source.errors())
                .singleElement()
                .asString()
                .startsWith(name)
                .endsWith("--omit " + name)
                .doesNotContain("hunter2");

        source.omit = List.of(name);

        assertThat(source.generate().findings())
                .extracting(CreationFinding::level, CreationFinding::object)
                .containsExactly(tuple(FindingSeverity.NOTE, name));
        assertThat(source.shipped()).isEmpty();
    }

    @Test
    void dropsACertificateJobWithItsPermissions() {
        source.role("ClusterRole", "patch", "", "secrets")
                .binding("ClusterRoleBinding", "patch", "ClusterRole")
                .set("ClusterRoleBinding/patch", "/subjects/0", "name: patch")
                .add("{apiVersion: v1, kind: ServiceAccount, metadata: {name: patch}}")
                .add(
                        "{apiVersion: batch/v1, kind: Job, metadata: {name: patch}, spec: {template: {spec: {serviceAccountName: patch, containers: [{image: example.com/kube-webhook-certgen}]}}}}");

        for (boolean asHooks : List.of(false, true)) {
            if (asHooks) {
                Stream.of("ClusterRole", "ClusterRoleBinding", "ServiceAccount", "Job")
                        .forEach(kind ->
                                source.set(kind + "/patch", "/metadata/annotations", "helm.sh/hook: pre-install"));
            }
            assertThat(source.findings(FindingSeverity.NOTE)).hasSize(4);
            assertThat(source.errors()).isEmpty();
            assertThat(source.shipped()).isEmpty();
            assertThat(resources(source.spec().clusterPermissions())).containsExactly("carts");
        }
    }

    @Test
    void findsTheImagesThatTheOperatorIsToldToRun() {
        source.container("""
                args: [--sidecar-image, "busybox:stable", "--listen=localhost:8080", "--docs=https://example.com/a:b", --image-pull-policy=Always]
                env:
                - {name: RELATED_IMAGE_CART_DB, value: postgres}
                - {name: VERSIONS, value: "1=example.com/kafka:1\\n2=example.com/kafka:2"}
                """);

        assertThat(source.spec().relatedImages())
                .extracting(related -> related.name() + " " + related.image())
                .containsExactly(
                        "busybox busybox:stable",
                        "kafka example.com/kafka:1",
                        "kafka-2 example.com/kafka:2",
                        "manager example.com/shop:1",
                        "cart-db postgres");
    }

    @Test
    void keepsWhatWasEditedAndRefreshesTheRest() {
        source.add("{apiVersion: shop.example.com/v1, kind: Cart, metadata: {name: old}}");
        ObjectNode csv = source.generate().csv().json();
        csv.withObject("/spec")
                .put("displayName", "The Shop")
                .withArrayProperty("relatedImages")
                .addObject()
                .put("name", "db")
                .put("image", "example.com/db:1");
        csv.withObject("/spec/customresourcedefinitions/owned/0").put("displayName", "Shopping cart");
        csv.withObject("/spec/install/spec/deployments/0/spec").put("replicas", 3);
        source.earlier.add(BundleManifests.of(List.of(csv), "earlier"));
        source.version = "1.1.0";
        source.container("{image: 'example.com/shop:2', env: [{name: WATCH_NAMESPACE}]}")
                .set("Cart", "/metadata", "name: new")
                .set("CustomResourceDefinition", "/spec/versions/1/schema/openAPIV3Schema", "description: A basket.");

        CsvSpec spec = source.spec();

        assertThat(spec.replaces()).isEqualTo("shop.v1.0.0");
        assertThat(spec.displayName()).isEqualTo("The Shop");
        assertThat(spec.ownedCrds())
                .extracting(CsvSpec.CrdDescription::displayName, CsvSpec.CrdDescription::description)
                .containsExactly(tuple("Shopping cart", "A basket."));
        assertThat(spec.relatedImages())
                .extracting(CsvSpec.RelatedImage::image)
                .containsExactly("example.com/db:1", "example.com/shop:2");
        assertThat(InstallMode.supported(spec.installModes())).hasSize(3);
        assertThat(source.generate().csv().annotation("alm-examples").orElseThrow())
                .contains("new")
                .doesNotContain("old");
        assertThat(source.warnings()).singleElement().asString().contains("has edits in spec.install");
    }

    @Test
    void aCsvInTheSourceSetsTheEdgeButInstallsNothing() {
        source.earlier.add(BundleManifests.of(List.of(source.generate().csv().json()), "earlier"));
        source.version = "1.1.0";
        source.add(
                "{kind: ClusterServiceVersion, metadata: {name: base}, spec: {replaces: shop.v0.9.0, install: {spec: {deployments: [{name: other}]}}}}");

        assertThat(source.spec().replaces()).isEqualTo("shop.v0.9.0");
        assertThat(source.spec().deployments())
                .extracting(CsvSpec.Deployment::name)
                .containsExactly("shop");
        assertThat(source.warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("supplies only metadata"),
                        warning -> assertThat(warning).contains("shop.v1.0.0 may have no upgrade"));
    }

    @Test
    void neverCrashesOnAFieldOfTheWrongType() {
        source.add(OperatorManifests.WEBHOOK)
                .add(CERT_MANAGER)
                .mount("tls", "/certs")
                .container("{args: [--namespace=shop-system], env: [{name: WATCH_NAMESPACE}]}")
                .role("Role", "own", "", "secrets")
                .binding("RoleBinding", "own", "Role")
                .set(
                        "CustomResourceDefinition",
                        "/spec/conversion",
                        "{strategy: Webhook, webhook: {clientConfig: {service: {name: hooks}}}}");
        source.objects.add(source.generate().csv());
        Set<String> crashes = new TreeSet<>();

        source.objects.forEach(object -> withEachFieldBroken(object.json(), field -> {
            try {
                source.generate();
            } catch (InputException explained) {
                assertThat(explained).hasMessageContaining("must be");
            } catch (RuntimeException crash) {
                crashes.add(object.kind() + " " + field + ": " + crash);
            }
        }));

        assertThat(crashes).isEmpty();
    }

    private static void withEachFieldBroken(JsonNode node, Consumer<String> action) {
        if (node instanceof ObjectNode object) {
            for (String field : Json.textMap(object).keySet()) {
                JsonNode original = object.get(field);
                for (String wrong : List.of("null", "1", "\"x\"", "[1]", "{}")) {
                    object.set(field, Json.parse(wrong));
                    action.accept(field + "=" + wrong);
                }
                object.set(field, original);
            }
        }
        node.forEach(child -> withEachFieldBroken(child, action));
    }

    private static List<String> resources(List<CsvSpec.Permission> permissions) {
        return permissions.stream()
                .flatMap(permission -> permission.rules().stream())
                .flatMap(rule -> rule.resources().stream())
                .toList();
    }
}
