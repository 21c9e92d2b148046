package dev.jolm.manager.compatibility;

import static dev.jolm.manager.testing.ManagerExtension.kube;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitReady;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.sandbox.ManagerAuditLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What programs that were written for upstream OLM, with its Go types, rely on. */
@ExtendWith(ManagerExtension.class)
class GoClientsIT {
    private static final List<ApiType> KINDS = List.of(
            CatalogSource.TYPE,
            OperatorGroup.TYPE,
            Subscription.TYPE,
            InstallPlan.TYPE,
            ClusterServiceVersion.TYPE,
            OperatorCondition.TYPE,
            Operator.TYPE,
            OlmConfig.TYPE);

    @Test
    void everyKindSurvivesGetAndUpdateWithoutARestartOrAWriteLoop(Tenant home, Tenant target) {
        TestBundle app = install(home, target);
        List<JsonNode> templates = podTemplates(home);

        KINDS.forEach(type -> objects(type, home, target).forEach(object -> update(type, object)));
        ManagerExtension.settle();
        awaitReady(home, app);
        target.awaitCsv(app.name(), CsvPhase.Succeeded);
        ManagerExtension.settle();
        assertThat(podTemplates(home)).isEqualTo(templates);

        ManagerAuditLog audit = ManagerExtension.sandbox().audit();
        for (ApiType type : KINDS) {
            assertThat(objects(type, home, target))
                    .allSatisfy(object -> assertThat(update(type, object).generation())
                            .as(object.describe())
                            .isEqualTo(object.generation()));
        }
        ManagerExtension.settle();
        assertThat(audit.writes()).isEmpty();
    }

    @Test
    @Tag("reference")
    void upstreamsCrdsAcceptEveryKindAfterGoHasReadIt(Tenant home, Tenant target) throws IOException {
        install(home, target);
        TestBundle refused = refused(home);
        new TestCatalog(home, home.namespace(), "other").publish(refused).subscribe(refused);
        awaitPlan(home, refused, InstallPlanPhase.Failed);

        for (ApiType type : KINDS) {
            ApiType upstream = applyUpstreamCrd(home, type);
            for (KubeObject object : objects(type, home, target)) {
                ObjectNode encoded = GoTypes.roundTrip(object);
                ObjectNode copy = upstream.newObject(object.namespace(), object.name());
                KubeObject created = kube().create(upstream, copy.set("spec", encoded.get("spec")));
                if (encoded.has("status")) {
                    assertThat(kube().updateStatus(upstream, created, encoded.get("status"))
                                    .json()
                                    .has("status"))
                            .isTrue();
                }
            }
        }
    }

    @Test
    void theFirstAndLastConditionsOfAFailedPlanCarryTheCause(Tenant tenant) {
        TestBundle app = refused(tenant);
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);

        InstallPlan plan = awaitPlan(tenant, app, InstallPlanPhase.Failed);

        assertThat(plan.status().message()).contains("Pod");
        assertThat(plan.status().conditions())
                .hasSize(2)
                .allSatisfy(condition ->
                        assertThat(condition.message()).endsWith(plan.status().message()));
    }

    @Test
    void aHandMadePlanSaysThatItIsNotRunAndHoldsUpNothing(Tenant tenant) {
        TestBundle app = tenant.bundle("app", "1.0.0");
        TestCatalog.of(tenant.ownNamespaceGroup(), app).subscribe(app);
        String own = awaitReady(tenant, app).text("/status/installPlanRef/name");

        tenant.apply("""
                {apiVersion: operators.coreos.com/v1alpha1, kind: InstallPlan, metadata: {name: mine},
                 spec: {clusterServiceVersionNames: [%s], approval: Automatic, approved: true, generation: 9}}
                """.formatted(app.name()));

        tenant.eventually(
                InstallPlan.TYPE,
                "mine",
                plan -> assertThat(plan.json().path("status").toString())
                        .contains("Failed", "NoSubscription", "create a Subscription"));
        ManagerExtension.settle();
        assertThat(awaitReady(tenant, app).text("/status/installPlanRef/name")).isEqualTo(own);
        assertThat(tenant.find(InstallPlan.TYPE, "mine")).isPresent();

        tenant.apply("""
                {apiVersion: operators.coreos.com/v1alpha1, kind: InstallPlan, metadata: {name: owned, ownerReferences: [%s]},
                 spec: {clusterServiceVersionNames: [%s], approval: Automatic, approved: true}}
                """.formatted(Json.tree(OwnerReference.plain(awaitReady(tenant, app))), app.name()));
        await().untilAsserted(
                        () -> assertThat(tenant.eventReasons(app.packageName())).contains("InstallPlanDeleted"));
        tenant.awaitGone(InstallPlan.TYPE, "owned");
    }

    @Test
    void theOperatorIsCreatedRightAfterItsSubscriptionIsLabelled(Tenant tenant) {
        ManagerAuditLog audit = ManagerExtension.sandbox().audit();

        tenant.apply("""
                {apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: app},
                 spec: {name: app, source: absent, sourceNamespace: $NS}}
                """);

        tenant.get(Operator.TYPE, "app.$NS");
        // A status write can conflict with the label, and then reads the Subscription once.
        await().untilAsserted(() -> {
            List<ManagerAuditLog.Request> requests = audit.requests();
            long conflicts = requests.stream()
                    .filter(request -> request.resource().equals("subscriptions/status") && request.code() == 409)
                    .count();
            assertThat(requests)
                    .filteredOn(request ->
                            request.verb().equals("get") && request.resource().equals("subscriptions"))
                    .as("the delayed route, which reads the Subscription again")
                    .hasSizeLessThanOrEqualTo((int) conflicts);
        });
        tenant.delete(Subscription.TYPE, "app");
        tenant.awaitGone(Operator.TYPE, "app.$NS");
    }

    /** An operator with a dependency, spelled as Go would not, in a group with a malformed target. */
    private static TestBundle install(Tenant home, Tenant target) {
        home.apply(OlmConfig.TYPE.newObject("", "cluster").set("spec", Json.object()));
        home.afterwards(() -> home.delete(OlmConfig.TYPE, "cluster"));
        TestBundle store = home.bundle("store", "1.0.0").owns("Store");
        TestBundle app = home.bundle("app", "1.0.0")
                .requires("Store")
                .set("/spec/relatedImages", "[{image: example.invalid/operand}]")
                .setInDeployment("/template/metadata/annotations", "{scrape: true}")
                .setInDeployment("/template/spec/hostNetwork", "false")
                .setInDeployment("/template/spec/containers", """
                        - name: manager
                          image: example.invalid/app
                          args: []
                          resources: {limits: {cpu: 0.5}}
                          env: [{name: PORT, value: 8080}, {name: EMPTY, value: ''}]
                        """);
        TestCatalog.of(home.group(target.namespace(), "No_Such"), store, app).subscribe(app);
        awaitReady(home, app);
        Stream.of(store, app).forEach(bundle -> {
            target.awaitCsv(bundle.name(), CsvPhase.Succeeded);
            home.eventually(
                    Operator.TYPE,
                    bundle.packageName() + ".$NS",
                    operator -> assertThat(operator.json().toString()).contains("Deployment"));
        });
        home.eventually(
                OlmConfig.TYPE,
                "cluster",
                config -> assertThat(config.json().has("status")).isTrue());
        ManagerExtension.settle();
        return app;
    }

    private static TestBundle refused(Tenant tenant) {
        return tenant.bundle("refused", "1.0.0").ships("{apiVersion: v1, kind: Pod, metadata: {name: stray}}");
    }

    private static List<KubeObject> objects(ApiType type, Tenant home, Tenant target) {
        List<KubeObject> found = new ArrayList<>();
        if (type.namespaced()) {
            found.addAll(home.list(type));
            found.addAll(target.list(type));
        } else if (type.equals(OlmConfig.TYPE)) {
            found.add(home.get(type, "cluster"));
        } else {
            Stream.of("$NS-app.$NS", "$NS-store.$NS").forEach(name -> found.add(home.get(type, name)));
        }
        assertThat(found).as(type.kind()).isNotEmpty();
        return found;
    }

    /** The patch replaces the whole spec, which is all that an Update changes. */
    private static KubeObject update(ApiType type, KubeObject object) {
        JsonNode spec = Json.mergePatch(
                object.json().path("spec"), GoTypes.roundTrip(object).get("spec"));
        return kube().patch(type, object.key(), Json.object().set("spec", spec));
    }

    private static List<JsonNode> podTemplates(Tenant tenant) {
        return tenant.list(BuiltInTypes.DEPLOYMENT).stream()
                .<JsonNode>map(deployment ->
                        Json.array().add(deployment.uid()).add(deployment.json().at("/spec/template")))
                .toList();
    }

    /** In the tenant's API group, so that it can exist beside ours. */
    private static ApiType applyUpstreamCrd(Tenant tenant, ApiType type) throws IOException {
        String data = requireNonNull(System.getenv("JOLM_REFERENCE_DATA"), "JOLM_REFERENCE_DATA is not set");
        String group = tenant.namespace() + ".example.com";
        ObjectNode spec = Json.parse(Files.readString(Path.of(data, "reference", "crds", type.plural() + ".json")))
                .withObjectProperty("spec")
                .put("group", group);
        spec.withObjectProperty("names").remove(List.of("shortNames", "categories"));
        kube().create(
                        BuiltInTypes.CRD,
                        BuiltInTypes.CRD
                                .newObject("", type.plural() + "." + group)
                                .set("spec", spec));
        return await().until(
                        () -> kube().discover(group + "/" + type.gvk().version()).stream()
                                .filter(served -> served.kind().equals(type.kind()))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
    }
}
