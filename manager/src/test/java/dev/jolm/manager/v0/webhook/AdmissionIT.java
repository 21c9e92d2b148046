package dev.jolm.manager.v0.webhook;

import static dev.jolm.api.v0.CsvPhase.Failed;
import static dev.jolm.api.v0.CsvPhase.Installing;
import static dev.jolm.api.v0.CsvPhase.Succeeded;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.admission;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.configurations;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.conversion;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.twoVersions;
import static dev.jolm.manager.v0.webhook.WebhookFixtures.verdict;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.sandbox.ManagerAuditLog;
import dev.jolm.sandbox.PodFault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
class AdmissionIT {
    private static final ApiType CSV = ClusterServiceVersion.TYPE;

    @Test
    void goesLiveWithItsPodsAndOnlyWithinItsTargets(Tenant tenant) throws IOException {
        var server = new OperatorWebhookServer(tenant.ownNamespaceGroup(), "$NS-app");
        ApiType classes = ApiType.clusterScoped("scheduling.k8s.io/v1", "PriorityClass", "priorityclasses");
        TestBundle bundle = tenant.bundle("app", "1.0.0")
                .set(
                        "/spec/webhookdefinitions",
                        List.of(
                                        admission(
                                                "Validating",
                                                "check",
                                                server.port(),
                                                "apiGroups: ['', scheduling.k8s.io], resources: [priorityclasses, limitranges]"))
                                .toString());
        ApiType limits = ApiType.namespaced("v1", "LimitRange", "limitranges");
        ManagerExtension.sandbox().node().hold(tenant.namespace(), bundle.packageName(), PodFault.UNREADY);
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Installing, "InstallWaiting");
        assertThat(configurations(tenant)).isEmpty();

        server.start();
        ManagerExtension.sandbox().node().release(tenant.namespace(), bundle.packageName());

        tenant.awaitCsv(bundle.name(), Succeeded);
        await().untilAsserted(
                        () -> assertThat(verdict(limits, tenant.namespace())).contains(OperatorWebhookServer.REFUSAL));
        assertThat(verdict(limits, "default")).isEqualTo("admitted");
        assertThat(verdict(classes, "")).isEqualTo("admitted");
    }

    @Test
    void anUpgradeTakesOverConfigurationsAndKeepsTheCertificate(Tenant tenant) {
        TestBundle v1 = twoVersions(
                tenant.group(), "1.0.0", admission("Validating", "kept", 443), admission("Mutating", "dropped", 443));
        TestBundle v2 = twoVersions(tenant, "2.0.0", admission("Validating", "kept", 8443))
                .replaces(v1);
        tenant.applyByHand(v1);
        tenant.awaitCsv(v1.name(), Succeeded);
        KubeObject kept = configurations(tenant).get(0);
        KubeObject secret = tenant.get(BuiltInTypes.SECRET, "$NS-app-service-cert");

        tenant.applyByHand(v2);

        tenant.awaitGone(CSV, v1.name());
        tenant.awaitCsv(v2.name(), Succeeded);
        assertThat(configurations(tenant)).singleElement().satisfies(now -> {
            assertThat(now.uid()).isEqualTo(kept.uid());
            assertThat(now.label(Labels.OWNER)).contains(v2.name());
        });
        KubeObject secretNow = tenant.get(BuiltInTypes.SECRET, secret.name());
        assertThat(secretNow.json().get("data")).isEqualTo(secret.json().get("data"));
        assertThat(secretNow.owners()).extracting(OwnerReference::name).containsExactly(v2.name());
        assertThat(tenant.get(BuiltInTypes.SERVICE, "$NS-app-service")
                        .json()
                        .at("/spec/ports")
                        .findValuesAsText("port"))
                .containsExactly("8443");
    }

    /** The added term stands in for those of AKS's admissions enforcer. */
    @Test
    void termsThatNarrowTheNamespaceSelectorAreKept(Tenant tenant) {
        String term = "{key: kubernetes.azure.com/managedby, operator: NotIn, values: [aks]}";
        tenant.ownNamespaceGroup();
        TestBundle v1 = twoVersions(tenant, "1.0.0", admission("Validating", "check", 443))
                .modes(InstallMode.OwnNamespace, InstallMode.AllNamespaces);
        TestBundle v2 = twoVersions(tenant, "2.0.0", admission("Validating", "check", 8443))
                .modes(InstallMode.OwnNamespace, InstallMode.AllNamespaces)
                .replaces(v1);
        tenant.applyByHand(v1);
        tenant.awaitCsv(v1.name(), Succeeded);
        ObjectNode scoped = (ObjectNode) selector(tenant);
        ObjectNode narrowed = scoped.deepCopy();
        narrowed.withArrayProperty("matchExpressions").add(Yaml.object(term));

        setSelector(tenant, Yaml.object("matchLabels: {other: namespaces}"));
        await().untilAsserted(() -> assertThat(selector(tenant)).isEqualTo(scoped));

        ManagerExtension.settle();
        var audit = ManagerExtension.sandbox().audit();
        setSelector(tenant, narrowed);
        ManagerExtension.settle();
        assertThat(audit.writes())
                .noneMatch(write -> write.toString().contains(tenant.namespace())
                        || write.resource().contains("webhook"));

        tenant.applyByHand(v2);
        tenant.awaitCsv(v2.name(), Succeeded);
        assertThat(configurations(tenant).get(0).label(Labels.OWNER)).contains(v2.name());
        assertThat(selector(tenant)).isEqualTo(narrowed);

        tenant.patch(OperatorGroup.TYPE, "group", "spec: {targetNamespaces: null}");
        await().untilAsserted(
                        () -> assertThat(selector(tenant)).isEqualTo(Yaml.object("matchExpressions: [" + term + "]")));
    }

    /** Upstream OLM and earlier releases of jolm do not record the selector that they declared. */
    @Test
    void termsAreKeptOnAWebhookWithoutARecordedSelector(Tenant tenant) {
        tenant.ownNamespaceGroup();
        TestBundle v1 = twoVersions(tenant, "1.0.0", admission("Validating", "check", 443))
                .modes(InstallMode.OwnNamespace);
        TestBundle v2 = twoVersions(tenant, "2.0.0", admission("Validating", "check", 8443))
                .modes(InstallMode.OwnNamespace)
                .replaces(v1);
        tenant.applyByHand(v1);
        tenant.awaitCsv(v1.name(), Succeeded);
        ManagerExtension.kube()
                .patch(
                        BuiltInTypes.VALIDATING_WEBHOOKS,
                        configurations(tenant).get(0).key(),
                        Yaml.object("metadata: {annotations: {jolm.dev/declared: null}}"));
        ObjectNode narrowed = selector(tenant).deepCopy();
        narrowed.withObjectProperty("matchLabels").put("stage", "live");
        setSelector(tenant, narrowed);
        ManagerExtension.settle();

        tenant.applyByHand(v2);
        tenant.awaitCsv(v2.name(), Succeeded);

        assertThat(selector(tenant)).isEqualTo(narrowed);
    }

    private static JsonNode selector(Tenant tenant) {
        return configurations(tenant).get(0).json().at("/webhooks/0/namespaceSelector");
    }

    private static void setSelector(Tenant tenant, JsonNode selector) {
        ObjectNode edit = BuiltInTypes.VALIDATING_WEBHOOKS.newObject(
                "", configurations(tenant).get(0).name());
        edit.putArray("webhooks").addObject().put("name", "check.example.com").set("namespaceSelector", selector);
        ManagerExtension.kube().apply(BuiltInTypes.VALIDATING_WEBHOOKS, edit, "admissionsenforcer");
    }

    @Test
    void sameNamedOperatorsKeepTheirOwnBindings(Tenant first, Tenant second) {
        ListOptions bindings = ListOptions.ALL.labelled(Labels.OWNER + "=twin");
        for (Tenant tenant : List.of(first, second)) {
            tenant.ownNamespaceGroup()
                    .applyByHand(tenant.bundle("app", "1.0.0")
                            .set("/metadata/name", "twin")
                            .set("/spec/install/spec/deployments/0/name", "twin")
                            .set(
                                    "/spec/webhookdefinitions",
                                    "[" + admission("Validating", "check", 443).replace("$NS-app", "twin") + "]"));
            tenant.awaitCsv("twin", Succeeded);
        }
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE_BINDING, bindings))
                .extracting(binding -> binding.text("/subjects/0/namespace"))
                .containsExactly(first.namespace(), second.namespace());

        first.delete(CSV, "twin");

        first.awaitGone(CSV, "twin");
        assertThat(configurations(first)).isEmpty();
        assertThat(configurations(second)).hasSize(1);
        assertThat(ManagerExtension.kube().list(BuiltInTypes.CLUSTER_ROLE_BINDING, bindings))
                .extracting(Resource::name)
                .containsExactly("twin-service-system:auth-delegator:" + second.namespace());
        assertThat(ManagerExtension.kube()
                        .list(
                                BuiltInTypes.ROLE_BINDING,
                                ListOptions.in("kube-system").labelled(bindings.labels())))
                .extracting(Resource::name)
                .containsExactly("twin-service-auth-reader:" + second.namespace());
    }

    @Test
    void aRefusedDefinitionCreatesNothing(Tenant tenant) {
        TestBundle bundle = twoVersions(
                tenant.group(), "1.0.0", admission("Validating", "all", 443, "apiGroups: ['*'], resources: [widgets]"));

        tenant.applyByHand(bundle);

        assertThat(tenant.awaitCsv(bundle.name(), Failed, "InvalidWebhookDescription")
                        .status()
                        .message())
                .isEqualTo("webhook rules cannot include all groups");
        assertThat(Stream.of(BuiltInTypes.DEPLOYMENT, BuiltInTypes.SECRET, BuiltInTypes.SERVICE)
                        .flatMap(type -> tenant.list(type).stream()))
                .isEmpty();
    }

    @Test
    void aDefinitionThatTheServerRefusesFailsWithItsWords(Tenant tenant) {
        TestBundle bundle = twoVersions(
                tenant.group(), "1.0.0", admission("Validating", "check", 443).replace("check.example.com", "check"));

        tenant.applyByHand(bundle);

        ClusterServiceVersion failed = tenant.awaitCsv(bundle.name(), Failed, "InstallComponentFailed");
        assertThat(failed.status().message()).contains("at least three segments");
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        await().until(() ->
                audit.writes().stream().filter(write -> write.code() == 422).count() >= 3);
        assertThat(tenant.awaitCsv(bundle.name(), Failed).status()).isEqualTo(failed.status());
    }

    @Test
    void everythingComesBackAndThenNothingIsAsked(Tenant tenant) {
        TestBundle bundle = twoVersions(
                        tenant.group(),
                        "1.0.0",
                        admission("Validating", "check", 443),
                        admission("Mutating", "fill", 443),
                        conversion(443))
                .set("/spec/minKubeVersion", "1.20.0")
                .set("/spec/nativeAPIs", "[{group: batch, version: v1, kind: Job}]");
        tenant.applyByHand(bundle);
        tenant.awaitCsv(bundle.name(), Succeeded);
        String validating = configurations(tenant).get(0).name();
        var reader = new ObjectKey("kube-system", bundle.packageName() + "-service-auth-reader");

        Map.of(
                        BuiltInTypes.DEPLOYMENT,
                        "$NS-app",
                        BuiltInTypes.SERVICE,
                        "$NS-app-service",
                        BuiltInTypes.SECRET,
                        "$NS-app-service-cert",
                        BuiltInTypes.ROLE,
                        "$NS-app-service-cert",
                        BuiltInTypes.ROLE_BINDING,
                        "$NS-app-service-cert",
                        BuiltInTypes.CLUSTER_ROLE_BINDING,
                        "$NS-app-service-system:auth-delegator",
                        BuiltInTypes.VALIDATING_WEBHOOKS,
                        validating,
                        BuiltInTypes.MUTATING_WEBHOOKS,
                        configurations(tenant).get(1).name())
                .forEach((type, name) -> {
                    tenant.delete(type, name);
                    tenant.get(type, name);
                });
        ManagerExtension.kube().delete(BuiltInTypes.ROLE_BINDING, reader);
        await().until(() ->
                ManagerExtension.kube().get(BuiltInTypes.ROLE_BINDING, reader).isPresent());
        revert(tenant, BuiltInTypes.SERVICE, "$NS-app-service", "{spec: {selector: {app: other}}}", "/spec/selector");
        revert(tenant, BuiltInTypes.ROLE, "$NS-app-service-cert", "{rules: []}", "/rules");
        revert(
                tenant,
                BuiltInTypes.CRD,
                bundle.crdName("Widget"),
                "{spec: {conversion: {strategy: None, webhook: null}}}",
                "/spec/conversion");
        revert(
                tenant,
                BuiltInTypes.VALIDATING_WEBHOOKS,
                validating,
                "{webhooks: [{name: check.example.com, sideEffects: None, admissionReviewVersions: [v1], objectSelector: {matchLabels: {a: b}}, clientConfig: {service: {name: a, namespace: b}}}]}",
                "/webhooks");

        ManagerExtension.settle();
        ClusterServiceVersion healthy = tenant.awaitCsv(bundle.name(), Succeeded);
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        ManagerExtension.restart();
        ManagerExtension.settle();
        assertThat(audit.requests())
                .filteredOn(request -> request.isWrite()
                        || !request.name().isEmpty()
                        || request.uri().contains("/batch"))
                .filteredOn(request -> request.toString().contains(tenant.namespace())
                        || request.uri().contains("/batch"))
                .isEmpty();
        assertThat(tenant.awaitCsv(bundle.name(), Succeeded).status()).isEqualTo(healthy.status());
    }

    private static void revert(Tenant tenant, ApiType type, String name, String edit, String pointer) {
        ManagerExtension.settle();
        JsonNode before = tenant.get(type, name).json().at(pointer);
        assertThat(tenant.patch(type, name, edit).json().at(pointer)).isNotEqualTo(before);
        tenant.eventually(type, name, now -> assertThat(now.json().at(pointer)).isEqualTo(before));
    }
}
