package dev.jolm.manager.v0.preview;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Problem;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.permission.PermissionSummaryLine;
import dev.jolm.engine.preview.ChangePreview;
import dev.jolm.engine.preview.CrdChangePreview;
import dev.jolm.engine.preview.InstallPlanPreview;
import dev.jolm.engine.preview.ObjectChangePreview;
import dev.jolm.engine.preview.PreviewRequest;
import dev.jolm.engine.preview.ReleasePreview;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(ManagerExtension.class)
@ManagerExtension.WithPackageApi
class PreviewIT {
    private static final String RULES = "/spec/install/spec/permissions/0/rules";
    private static final String SETTINGS = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {level: %s}}";

    private static String schema(String fields) {
        return "[{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {"
                + fields + "}}}}}}]";
    }

    @Test
    void anInstallIntoANamespaceThatDoesNotExistIsShownAndNothingIsWritten(Tenant tenant) {
        TestBundle store = tenant.bundle("store", "1.0.0").owns("Shelf");
        TestBundle app = tenant.bundle("app", "2.0.0")
                .requires("Shelf")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [secrets], verbs: [list]}]}]");
        new TestCatalog(tenant, ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace())
                .publish(store, app)
                .register();
        String absent = tenant.namespace() + "-later";
        ObjectNode subscription =
                subscription(new ObjectKey(ManagerExtension.GLOBAL_NAMESPACE, tenant.namespace()), app, "");
        ObjectNode group = Yaml.object("{metadata: {name: group}, spec: {targetNamespaces: [" + absent + "]}}");
        var request = new PreviewRequest(subscription, group, "");
        await().until(() -> !ask(ManagerExtension.kube(), absent, request).isRefused());
        ManagerExtension.settle();
        int writes = ManagerExtension.sandbox().audit().writes().size();

        ChangePreview preview = ask(ManagerExtension.kube(), absent, request);

        assertThat(preview.operators())
                .extracting(ReleasePreview::action, ReleasePreview::release, ReleasePreview::dependency)
                .containsExactly(
                        tuple(ReleasePreview.Action.Install, store.name(), true),
                        tuple(ReleasePreview.Action.Install, app.name(), false));
        assertThat(preview.images().added())
                .contains("example.invalid/" + app.packageName() + ":2.0.0")
                .hasSize(2);
        assertThat(preview.crds()).extracting(CrdChangePreview::name).containsExactly(store.crdName("Shelf"));
        assertThat(changes(preview))
                .contains("Create Deployment " + app.packageName(), "Create ServiceAccount " + store.packageName());
        assertThat(preview.permissions().gained().get(0).toString())
                .startsWith("list on secrets cluster-wide for " + app.packageName() + " (dangerous");
        assertThat(preview.notes()).extracting(Problem::reason).containsExactly("NamespaceAbsent");
        assertThat(ManagerExtension.sandbox().audit().writes().stream().skip(writes))
                .allMatch(write -> write.resource().equals("subjectaccessreviews"));
    }

    @Test
    void scaledReplicasAreNotShownAsChanging(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").setInDeployment("/replicas", "1");
        TestBundle v2 =
                tenant.bundle("app", "2.0.0").setInDeployment("/replicas", "2").replaces(v1);
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2);
        tenant.apply(subscription(catalogOf(tenant), v1, "1.0.0"));
        awaitReady(tenant, v1);
        ObjectNode upgrade = subscription(catalogOf(tenant), v1, "2.0.0");
        assertThat(changedLines(ask(tenant, upgrade), "Deployment")).contains("+ replicas: 2");

        tenant.scale(v1.packageName(), 3);

        assertThat(changedLines(ask(tenant, upgrade), "Deployment")).noneMatch(line -> line.contains("replicas"));
    }

    @Test
    void theReviewOfAnotherSubscriptionInTheGroupHoldsTheFirstStep(Tenant tenant) {
        TestBundle db1 = tenant.bundle("db", "1.0.0");
        TestBundle db2 = tenant.bundle("db", "2.0.0").replaces(db1);
        TestBundle db3 = tenant.bundle("db", "3.0.0").replaces(db2);
        TestBundle app = tenant.bundle("app", "1.0.0").requiresPackage(db1, ">=1.0.0");
        TestCatalog catalog = TestCatalog.of(tenant.ownNamespaceGroup(), app, db1, db2, db3);
        tenant.apply(subscription(catalogOf(tenant), db1, "1.0.0"));
        awaitReady(tenant, db1);
        catalog.subscribe(app);
        awaitReady(tenant, app);
        annotate(tenant, app, "jolm.dev/reviewed", "other");
        ManagerExtension.settle();

        ChangePreview preview = ask(tenant, subscription(catalogOf(tenant), db1, "3.0.0"));

        assertThat(preview.plans())
                .extracting(InstallPlanPreview::approvalReason)
                .containsExactly("it differs from an earlier preview that was confirmed", "");
        annotate(tenant, db1, "jolm.dev/version", "3.0.0");
        approve(tenant, awaitPlan(tenant, db2, InstallPlanPhase.RequiresApproval));
        awaitReady(tenant, db3);
    }

    @Test
    void anUpgradeThroughSeveralReleasesIsSetAgainstTheLiveObjects(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0")
                .owns("Thing", schema("old: {type: string}"))
                .ships(SETTINGS.formatted("settings", "low"))
                .ships(SETTINGS.formatted("retired", "low"));
        TestBundle v2 = tenant.bundle("app", "2.0.0")
                .replaces(v1)
                .owns("Thing", schema("old: {type: string}"))
                .set(RULES, "[{apiGroups: [''], resources: [secrets], verbs: [get]}]");
        TestBundle v3 = tenant.bundle("app", "3.0.0")
                .replaces(v2)
                .owns("Thing", schema("size: {type: integer}"))
                .ships(SETTINGS.formatted("settings", "high"))
                .set(RULES, "[{apiGroups: [''], resources: [services], verbs: [get]}]");
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2, v3);
        tenant.apply(subscription(catalogOf(tenant), v1, "1.0.0"));
        awaitReady(tenant, v1);

        ChangePreview preview = ask(tenant, subscription(catalogOf(tenant), v1, "3"));

        assertThat(preview.problems()).isEmpty();
        assertThat(preview.operators())
                .extracting(ReleasePreview::step, ReleasePreview::fromVersion, ReleasePreview::version)
                .containsExactly(tuple(1, "1.0.0", "2.0.0"), tuple(2, "2.0.0", "3.0.0"));
        assertThat(preview.crds().get(0).changes()).containsExactly("v1 removes spec.old", "v1 adds spec.size");
        assertThat(changes(preview))
                .contains("Delete ConfigMap retired")
                .noneMatch(change -> change.contains("ServiceAccount"));
        assertThat(changedLines(preview, "ConfigMap")).containsExactly("- level: low", "+ level: high");
        assertThat(changedLines(preview, "Deployment"))
                .containsExactlyInAnyOrder(
                        "- value: " + v1.name(),
                        "+ value: " + v3.name(),
                        "- image: example.invalid/" + v1.packageName() + ":1.0.0",
                        "+ image: example.invalid/" + v1.packageName() + ":3.0.0");
        assertThat(preview.permissions().gained())
                .flatMap(PermissionSummaryLine::resources)
                .containsExactly("secrets", "services");
        assertThat(preview.permissions().lost())
                .flatMap(PermissionSummaryLine::resources)
                .containsExactly("configmaps");
        assertThat(ask(tenant, subscription(catalogOf(tenant), v1, "1.0.0")).changesNothing())
                .isTrue();
    }

    @Test
    void aRollbackThatWouldLoseDataIsRefusedBeforeAnythingIsEdited(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").owns("Thing", schema("old: {type: string}"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).owns("Thing", schema("size: {type: integer}"));
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2).subscribe(v2);
        awaitReady(tenant, v2);
        tenant.apply("{apiVersion: $NS.example.com/v1, kind: Thing, metadata: {name: big}, spec: {size: 9}}");

        ChangePreview preview = ask(tenant, subscription(catalogOf(tenant), v1, "1.0.0"));

        assertThat(preview.operators())
                .extracting(ReleasePreview::action)
                .containsExactly(ReleasePreview.Action.Rollback);
        assertThat(preview.problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("big", "size"));
    }

    @Test
    void aWaitingPlanShowsNoMoreOfALiveObjectThanItsViewerMayGet(Tenant tenant) {
        TestBundle v1 = tenant.bundle("app", "1.0.0").ships(SETTINGS.formatted("settings", "low"));
        TestBundle v2 = tenant.bundle("app", "2.0.0").replaces(v1).ships(SETTINGS.formatted("settings", "high"));
        TestCatalog.of(tenant.ownNamespaceGroup(), v1, v2)
                .subscribe(tenant, v1, "installPlanApproval: Manual\nstartingCSV: " + v1.name());
        approve(tenant, awaitPlan(tenant, v1, InstallPlanPhase.RequiresApproval));
        var request = new PreviewRequest(
                null,
                null,
                awaitPlan(tenant, v2, InstallPlanPhase.RequiresApproval).name());
        tenant.apply("""
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: previewer}
                rules:
                - {apiGroups: [packages.operators.coreos.com], resources: [packagemanifests/preview], verbs: [create]}
                - {apiGroups: [apps], resources: [deployments], verbs: [get]}
                - {apiGroups: [operators.coreos.com], resources: [installplans], resourceNames: [%s], verbs: [get]}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: previewer}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: previewer}
                subjects: [{kind: ServiceAccount, name: previewer, namespace: $NS}]
                """.formatted(request.installPlan()));
        KubeClient previewer = ManagerExtension.kube().as(new ObjectKey(tenant.namespace(), "previewer"));

        ChangePreview preview = await().ignoreException(ApiException.class)
                .until(() -> ask(previewer, tenant.namespace(), request), answer -> !answer.isRefused());

        assertThat(changedLines(preview, "Deployment")).contains("+ value: " + v2.name());
        assertThat(update(preview, "ConfigMap").withheld()).contains("you do not have permission to read it");
        assertThat(Json.tree(preview).toString()).doesNotContain("level");
        assertThatThrownBy(() -> ask(previewer, "default", request))
                .isInstanceOfSatisfying(
                        ApiException.class,
                        refusal -> assertThat(refusal.code()).isEqualTo(403));
        assertThatThrownBy(() -> ask(previewer, tenant.namespace(), new PreviewRequest(null, null, "another")))
                .hasMessageContaining("cannot get resource \"installplans\"");
        var withGroup = new PreviewRequest(
                subscription(catalogOf(tenant), v1, ""), Yaml.object("{metadata: {name: group}}"), "");
        assertThatThrownBy(() -> ask(previewer, tenant.namespace(), withGroup))
                .hasMessageContaining("cannot create resource \"operatorgroups\"");
    }

    @Test
    void whatStandsInTheWayIsNamed(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0")
                .ships("{apiVersion: v1, kind: Service, metadata: {name: app}, spec: {ports: [{port: 99999}]}}");
        TestCatalog.of(tenant, app);
        ObjectNode subscription = subscription(catalogOf(tenant), app, "");

        assertThat(ask(tenant, subscription).problems())
                .extracting(Problem::reason)
                .containsExactly("NoOperatorGroup");
        tenant.ownNamespaceGroup();
        await().untilAsserted(() -> assertThat(ask(tenant, subscription).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("Service", "99999")));
        assertThat(ask(tenant, subscription(catalogOf(tenant), app, "7")).problems())
                .singleElement()
                .satisfies(problem -> assertThat(problem.message()).contains("jolm.dev/version", "1.0.0"));
        assertThatThrownBy(() -> ask(ManagerExtension.kube(), tenant.namespace(), new PreviewRequest(null, null, "")))
                .hasMessageContaining("exactly one of subscription and installPlan");
        assertThatThrownBy(() ->
                        ask(ManagerExtension.kube(), tenant.namespace(), new PreviewRequest(null, null, "absent")))
                .hasMessageContaining("absent does not exist");
    }

    @Test
    void theClusterProxyIsNoDifferenceInAnUpgrade(Tenant tenant) {
        tenant.apply("""
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: proxies.config.openshift.io}
                spec:
                  group: config.openshift.io
                  scope: Cluster
                  names: {kind: Proxy, plural: proxies}
                  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]
                ---
                {apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, status: {httpProxy: "http://proxy.invalid"}}
                """);
        tenant.afterwards(() -> {
            tenant.delete(BuiltInTypes.CRD, "proxies.config.openshift.io");
            tenant.awaitGone(BuiltInTypes.CRD, "proxies.config.openshift.io");
        });
        TestBundle v1 = tenant.bundle("app", "1.0.0");
        TestCatalog.of(
                tenant.ownNamespaceGroup(), v1, tenant.bundle("app", "2.0.0").replaces(v1));
        tenant.apply(subscription(catalogOf(tenant), v1, "1.0.0"));
        awaitReady(tenant, v1);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, v1.packageName()).json().toString())
                .contains("HTTP_PROXY");

        ChangePreview preview = ask(tenant, subscription(catalogOf(tenant), v1, "2.0.0"));

        assertThat(changedLines(preview, "Deployment")).isNotEmpty().noneMatch(line -> line.contains("PROXY"));
        assertThat(preview.notes()).extracting(Problem::reason).contains("ClusterProxy");
    }

    private static ObjectKey catalogOf(Tenant tenant) {
        return tenant.list(CatalogSource.TYPE).get(0).key();
    }

    static ObjectNode subscription(ObjectKey catalog, TestBundle bundle, String pin) {
        return Yaml.object("""
                apiVersion: operators.coreos.com/v1alpha1
                kind: Subscription
                metadata: {name: %1$s, annotations: {jolm.dev/version: "%2$s"}}
                spec: {name: %1$s, source: %3$s, sourceNamespace: %4$s}
                """.formatted(bundle.packageName(), pin, catalog.name(), catalog.namespace()));
    }

    static ChangePreview ask(Tenant tenant, ObjectNode subscription) {
        return ask(ManagerExtension.kube(), tenant.namespace(), new PreviewRequest(subscription, null, ""));
    }

    private static ChangePreview ask(KubeClient user, String namespace, PreviewRequest request) {
        return Json.bind(
                user.post(
                        PackageManifest.TYPE,
                        new ObjectKey(namespace, "any"),
                        PreviewRequest.SUBRESOURCE,
                        Json.tree(request)),
                ChangePreview.class,
                "preview");
    }

    private static List<String> changes(ChangePreview preview) {
        return preview.objects().stream()
                .map(change -> change.action() + " " + change.kind() + " " + change.name())
                .toList();
    }

    private static ObjectChangePreview update(ChangePreview preview, String kind) {
        return preview.objects().stream()
                .filter(change -> change.kind().equals(kind) && change.action() == ObjectChangePreview.Action.Update)
                .findFirst()
                .orElseThrow();
    }

    private static List<String> changedLines(ChangePreview preview, String kind) {
        return update(preview, kind)
                .diff()
                .lines()
                .filter(line -> line.startsWith("-") || line.startsWith("+"))
                .map(line -> line.replaceFirst("\\s+", " "))
                .toList();
    }
}
