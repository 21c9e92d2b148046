package dev.jolm.manager.compatibility;

import static dev.jolm.manager.testing.SubscriptionSteps.annotate;
import static dev.jolm.manager.testing.SubscriptionSteps.approve;
import static dev.jolm.manager.testing.SubscriptionSteps.awaitPlan;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.manager.v0.webhook.OperatorWebhookServer;
import dev.jolm.sandbox.process.ChildProcess;
import dev.jolm.testkit.LocalRegistry;
import dev.jolm.testkit.TestImage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The manager of an earlier release installs and upgrades operators, and the current one takes over with an empty cache.
 * Annotations and phases are spelled out here, so that a changed constant fails the test.
 */
@ExtendWith(ManagerExtension.class)
class UpgradeFromEarlierReleaseIT {
    private static final String PIN = "jolm.dev/version";
    private static final String ANY_CONTENT =
            "schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}";

    /** The current manager has no reason to write objects of these kinds. */
    private static final List<ApiType> NOT_WRITTEN = List.of(
            BuiltInTypes.DEPLOYMENT,
            BuiltInTypes.SECRET,
            BuiltInTypes.SERVICE,
            BuiltInTypes.CONFIG_MAP,
            BuiltInTypes.SERVICE_ACCOUNT,
            BuiltInTypes.ROLE,
            BuiltInTypes.ROLE_BINDING,
            BuiltInTypes.CLUSTER_ROLE,
            BuiltInTypes.CLUSTER_ROLE_BINDING,
            BuiltInTypes.CRD,
            BuiltInTypes.API_SERVICE,
            BuiltInTypes.VALIDATING_WEBHOOKS,
            BuiltInTypes.MUTATING_WEBHOOKS,
            OperatorCondition.TYPE);

    /** Of these it may reword the messages. */
    private static final List<ApiType> WITH_MESSAGES =
            List.of(Subscription.TYPE, InstallPlan.TYPE, ClusterServiceVersion.TYPE, OperatorGroup.TYPE);

    @AutoClose
    private final LocalRegistry registry = LocalRegistry.start();

    private final Tenant global = ManagerExtension.newTenant();
    private final Tenant manual = ManagerExtension.newTenant();
    private final Tenant target = ManagerExtension.newTenant();

    /** Add each release's commit here. */
    @ParameterizedTest
    @ValueSource(strings = {"7e32f859ec3d8bb42dc82c0a90ee94cf315d13d0"})
    void theCurrentManagerCarriesOn(String commit, @TempDir Path folder) throws IOException {
        EarlierRelease earlier = EarlierRelease.build(commit, folder);
        var server = new OperatorWebhookServer(global, "$NS-shop");
        List<TestBundle> shop = chain(4, version -> shop(version, server.port()));
        List<TestBundle> db = chain(1, version -> global.bundle("db", version).owns("Db"));
        List<TestBundle> audit = chain(4, this::audit);
        ApiType carts = shop.get(0).api("Cart");

        ManagerExtension.stop();
        Map<String, String> before;
        try (ChildProcess manager =
                earlier.startManager(ManagerExtension.sandbox().managerKubeconfig(), folder)) {
            try {
                subscribe(
                        global,
                        List.of(shop, db),
                        "{config: {env: [{name: LEVEL, value: debug}], nodeSelector: {pool: infra}}}");
                annotate(global, shop.get(0), PIN, "1.0.0");
                global.group();
                subscribe(
                        manual,
                        List.of(audit),
                        "{installPlanApproval: Manual, startingCSV: "
                                + audit.get(0).name() + "}");
                manual.group(manual.namespace(), target.namespace());
                server.start();
                awaitRunning(global, shop.get(0));
                global.apply("{apiVersion: $NS.example.com/v1, kind: Cart, metadata: {name: mine}, spec: {size: 3}}");
                annotate(global, shop.get(0), PIN, "3.0.0");
                approveAndAwait(audit.get(0));
                approveAndAwait(audit.get(1));
                awaitPlan(manual, audit.get(2), InstallPlanPhase.RequiresApproval);
                awaitRunning(global, shop.get(2));
                before = awaitStableState(carts);
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(manager.report("of release " + commit + " did not set up the operators"), e);
            }
        }
        assertThat(history(global, shop.get(0))).containsExactly("3.0.0 Installed", "2.0.0 Upgraded", "1.0.0 Upgraded");
        assertThat(before.keySet())
                .extracting(name -> name.split(" ", 2)[0])
                .containsAll(Stream.concat(NOT_WRITTEN.stream(), WITH_MESSAGES.stream())
                        .map(ApiType::kind)
                        .toList());
        List<JsonNode> userData = userData(carts);
        InstallPlan waiting = awaitPlan(manual, audit.get(2), InstallPlanPhase.RequiresApproval);

        ManagerExtension.restart();
        // Until the catalogs are loaded, an idle manager has not yet resolved anything.
        Stream.of(global, manual).forEach(UpgradeFromEarlierReleaseIT::awaitCatalogLoaded);
        ManagerExtension.settle();
        assertThat(Maps.difference(before, awaitStableState(carts))).hasToString("equal");
        assertWebhookAnswers(shop.get(0));

        annotate(global, shop.get(0), PIN, "2.0.0");
        approve(manual, waiting);
        awaitRunning(global, shop.get(1));
        awaitRunning(manual, audit.get(2));

        annotate(global, shop.get(0), PIN, null);
        approveAndAwait(audit.get(3));
        awaitRunning(global, shop.get(3));
        assertThat(history(global, shop.get(0)))
                .containsExactly(
                        "4.0.0 Installed",
                        "3.0.0 Upgraded",
                        "2.0.0 Upgraded",
                        "3.0.0 RolledBack",
                        "2.0.0 Upgraded",
                        "1.0.0 Upgraded");
        assertThat(history(manual, audit.get(0)))
                .containsExactly("4.0.0 Installed", "3.0.0 Upgraded", "2.0.0 Upgraded", "1.0.0 Upgraded");
        assertThat(userData(carts)).isEqualTo(userData);
        assertWebhookAnswers(shop.get(0));
    }

    /** For all namespaces, with a dependency and every kind of server. */
    private TestBundle shop(String version, int port) {
        String webhook = "{type: %sWebhook, generateName: %s.$NS.example.com, deploymentName: $NS-shop, containerPort: "
                + port + ", sideEffects: None, admissionReviewVersions: [v1], %s}";
        String rules =
                "rules: [{operations: [CREATE], apiGroups: [$NS.example.com], apiVersions: [v1], resources: [coupons]}]";
        return global.bundle("shop", version)
                .modes(InstallMode.AllNamespaces)
                .owns(
                        "Cart",
                        "[{name: v1, served: true, storage: true, %s}, {name: v2, served: true, storage: false, %s}]"
                                .formatted(ANY_CONTENT, ANY_CONTENT))
                .owns("Coupon")
                .requires("Db")
                .set(
                        "/spec/webhookdefinitions",
                        List.of(
                                        webhook.formatted(
                                                "Conversion", "convert", "conversionCRDs: [carts.$NS.example.com]"),
                                        webhook.formatted("ValidatingAdmission", "validate", rules),
                                        webhook.formatted("MutatingAdmission", "mutate", rules))
                                .toString())
                .set(
                        "/spec/apiservicedefinitions/owned",
                        "[{name: gadgets, group: api.$NS.example.com, version: v1, kind: Gadget, deploymentName: $NS-shop, containerPort: "
                                + port + "}]");
    }

    /** For two namespaces, with cluster permissions and a shipped object. */
    private TestBundle audit(String version) {
        return manual.bundle("audit", version)
                .owns("Report")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-audit, rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]}]")
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: '" + version
                        + "'}}");
    }

    /** Releases 1.0.0, 2.0.0 and so on, each of which replaces the one before. */
    private static List<TestBundle> chain(int length, Function<String, TestBundle> release) {
        List<TestBundle> releases = IntStream.rangeClosed(1, length)
                .mapToObj(major -> release.apply(major + ".0.0"))
                .toList();
        IntStream.range(1, length).forEach(i -> releases.get(i).replaces(releases.get(i - 1)));
        return releases;
    }

    /** Publishes the packages as images, and subscribes to the first. */
    private void subscribe(Tenant tenant, List<List<TestBundle>> packages, String spec) {
        String catalog = packages.stream()
                .map(releases -> ImageCatalogs.catalog(
                        release -> registry.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(release.manifests().objects())),
                        releases.toArray(TestBundle[]::new)))
                .collect(joining("\n"));
        String image = registry.push(tenant.namespace() + ":latest", TestImage.catalog(catalog));
        ImageCatalogs.source(tenant, "catalog", "image: '" + image + "'");
        TestCatalog.subscribe(
                tenant,
                new ObjectKey(tenant.namespace(), "catalog"),
                packages.get(0).get(0).packageName(),
                spec);
    }

    /** The status that the earlier manager left proves nothing, so the current one has to write it again. */
    private static void awaitCatalogLoaded(Tenant tenant) {
        ManagerExtension.kube()
                .editStatus(CatalogSource.TYPE, new ObjectKey(tenant.namespace(), "catalog"), source -> Json.object());
        ImageCatalogs.awaitStatus(tenant, "catalog", "READY");
    }

    private void approveAndAwait(TestBundle release) {
        approve(manual, awaitPlan(manual, release, InstallPlanPhase.RequiresApproval));
        awaitRunning(manual, release);
    }

    private static void awaitRunning(Tenant tenant, TestBundle release) {
        tenant.eventually(Subscription.TYPE, release.packageName(), subscription -> {
            assertThat(subscription.text("/status/installedCSV"))
                    .as("%s", subscription.json())
                    .isEqualTo(release.name());
            assertThat(releases(subscription)).first().isEqualTo(release.version() + " Installed");
        });
        tenant.awaitCsv(release.name(), CsvPhase.Succeeded);
        assertThat(tenant.get(BuiltInTypes.DEPLOYMENT, release.packageName())
                        .text("/spec/template/spec/containers/0/image"))
                .endsWith(":" + release.version());
    }

    /** The server still has the certificate that the earlier manager issued. */
    private void assertWebhookAnswers(TestBundle shop) {
        ApiType coupons = shop.api("Coupon");
        assertThatThrownBy(() ->
                        ManagerExtension.kube().dryRun().create(coupons, coupons.newObject(global.namespace(), "free")))
                .hasMessageContaining("refused by the operator");
    }

    private static List<String> history(Tenant tenant, TestBundle bundle) {
        return releases(tenant.get(Subscription.TYPE, bundle.packageName()));
    }

    private static List<String> releases(KubeObject subscription) {
        return Json.items(Json.parse(subscription
                                .rawCondition("ReleaseHistory")
                                .path("message")
                                .asText("{}"))
                        .path("releases"))
                .map(release -> release.path("version").asText() + " "
                        + release.path("outcome").asText())
                .toList();
    }

    private List<JsonNode> userData(ApiType carts) {
        KubeObject crd = global.get(BuiltInTypes.CRD, "carts.$NS.example.com");
        return List.of(
                global.get(carts, "mine").json(),
                crd.json().at("/metadata/uid"),
                crd.json().at("/spec/versions"));
    }

    private Map<String, String> awaitStableState(ApiType customResources) {
        var last = new AtomicReference<Map<String, String>>();
        await().pollInterval(Duration.ofSeconds(1)).until(() -> {
            Map<String, String> now = state(customResources);
            return now.equals(last.getAndSet(now));
        });
        return last.get();
    }

    private Map<String, String> state(ApiType customResources) {
        Map<String, String> state = new TreeMap<>();
        Stream.concat(NOT_WRITTEN.stream(), Stream.of(customResources))
                .flatMap(this::objects)
                .forEach(object -> state.put(object.describe(), Json.canonical(object.json())));
        WITH_MESSAGES.stream()
                .flatMap(this::objects)
                .forEach(object -> state.put(object.describe(), withoutMessages(object)));
        return state;
    }

    private static String withoutMessages(KubeObject object) {
        ObjectNode kept = object.json().deepCopy();
        kept.withObject("/metadata").remove(List.of("resourceVersion", "managedFields"));
        if (object.label(Labels.COPIED_FROM).isPresent()) {
            // Earlier copies lack this list, and get it with one write.
            kept.withObject("/spec/install/spec").withArrayProperty("deployments");
            kept.withObject("/metadata").remove("generation");
        }
        kept.withObject("/status")
                .retain(
                        "phase",
                        "reason",
                        "state",
                        "installedCSV",
                        "currentCSV",
                        "installPlanRef",
                        "plan",
                        "namespaces",
                        "certsLastUpdated",
                        "certsRotateAt");
        kept.put(
                "history", object.rawCondition("ReleaseHistory").path("message").asText());
        return Json.canonical(kept);
    }

    /** Those in this test's namespaces, and the cluster-scoped ones whose metadata names one of them. */
    private Stream<KubeObject> objects(ApiType type) {
        List<Tenant> tenants = List.of(global, manual, target);
        if (type.namespaced()) {
            return tenants.stream().flatMap(tenant -> tenant.list(type).stream());
        }
        Pattern names = Pattern.compile(tenants.stream().map(Tenant::namespace).collect(joining("|", "\\b(", ")\\b")));
        return ManagerExtension.kube().list(type, ListOptions.ALL.labelled("olm.managed")).stream()
                .filter(object ->
                        names.matcher(object.name() + " " + object.labels()).find());
    }
}
