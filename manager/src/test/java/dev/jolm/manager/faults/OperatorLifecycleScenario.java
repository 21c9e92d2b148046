package dev.jolm.manager.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** What one admin does: install an operator with its dependency, upgrade it twice, roll it back, and remove both. */
final class OperatorLifecycleScenario {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 180));

    /** @param global whether the operator watches all namespaces and has a conversion webhook */
    record ScenarioVariant(boolean manual, boolean global) {
        static final int COUNT = 4;

        static ScenarioVariant of(long seed) {
            return new ScenarioVariant(seed % 2 == 0, seed % COUNT < 2);
        }
    }

    /** Called at the end of each stage, until it passes. */
    interface StageCheck {
        void check(String stage);
    }

    private final FaultInjectingCluster cluster;
    private final ScenarioVariant variant;
    private final FaultSchedule schedule;
    private final Tenant tenant;
    private final Tenant target;
    private final Pattern names;
    private final ScenarioWebhooks webhooks;
    private final TestBundle db;
    private final TestBundle v1;
    private final TestBundle v2;
    private final TestBundle v3;
    private final String image;

    // The progress, which an etcd restore rewinds.
    private final Set<String> approved = ConcurrentHashMap.newKeySet();
    private final Map<String, String> created = new ConcurrentHashMap<>();
    private volatile List<KubeObject> userData = List.of();
    private volatile int nextStep;

    OperatorLifecycleScenario(FaultInjectingCluster cluster, ScenarioVariant variant, FaultSchedule schedule)
            throws IOException {
        this.cluster = cluster;
        this.variant = variant;
        this.schedule = schedule;
        tenant = cluster.newTenant();
        target = cluster.newTenant();
        names = Pattern.compile("\\b(" + tenant.namespace() + "|" + target.namespace() + ")\\b");
        webhooks = new ScenarioWebhooks(cluster, tenant, variant.global);
        db = tenant.bundle("db", "1.0.0").owns("Db");
        v1 = release("1.0.0", "nodes", "Validating").ships(role("old"));
        v2 = release("2.0.0", "namespaces", "Validating").replaces(v1).ships(role("old"));
        v3 = release("3.0.0", "pods", "Validating", "Mutating").replaces(v2).ships(role("new"));
        image = cluster.pushCatalog(
                tenant.namespace() + ":latest", new TestBundle[] {db}, new TestBundle[] {v1, v2, v3});
    }

    /** Takes the steps that remain. After an etcd restore, those are the steps since the snapshot. */
    void run(StageCheck check) {
        List<ThrowingRunnable> steps = steps(check);
        while (nextStep < steps.size()) {
            insist(() -> cluster.rewinder().runStep(() -> {
                int step = nextStep;
                webhooks.reloadCertificate();
                steps.get(step).run();
                nextStep = step + 1;
            }));
        }
    }

    /** Each is repeated until it passes. None waits for the manager, whose writes fail while a snapshot is due. */
    private List<ThrowingRunnable> steps(StageCheck check) {
        return List.of(
                this::subscribe,
                () -> pin(v1),
                () -> tenant.group(variant.global ? new String[0] : namespaces().toArray(String[]::new)),
                () -> approveAndAssertRunning(v1),
                this::createUserData,
                () -> check.check("install"),
                () -> pin(v3),
                () -> approveAndAssertRunning(v3),
                () -> check.check("upgrade"),
                approved::clear,
                () -> pin(v2),
                () -> approveAndAssertRunning(v2),
                () -> check.check("rollback"),
                () -> tenant.delete(Subscription.TYPE, v1.packageName()),
                () -> assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name()))
                        .isEmpty(),
                () -> tenant.list(Subscription.TYPE)
                        .forEach(left -> cluster.kube().delete(Subscription.TYPE, left)),
                () -> assertThat(tenant.list(InstallPlan.TYPE)).isEmpty(),
                () -> tenant.delete(ClusterServiceVersion.TYPE, db.name()),
                () -> assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty(),
                () -> check.check("removal"));
    }

    /** Returns an action that rewinds the scenario to where it is now. */
    Runnable checkpoint() {
        Set<String> approvedThen = Set.copyOf(approved);
        Map<String, String> createdThen = Map.copyOf(created);
        List<KubeObject> userDataThen = userData;
        int stepThen = nextStep;
        return () -> {
            approved.clear();
            approved.addAll(approvedThen);
            created.clear();
            created.putAll(createdThen);
            userData = userDataThen;
            nextStep = stepThen;
        };
    }

    /** The cluster's objects and what the manager did that they no longer show, in terms that all runs share. */
    List<String> state() {
        return Stream.of(
                        ClusterStateDump.take(cluster.kube(), namespaces(), this::isNamedIn).stream(),
                        webhooks.probe(),
                        created.values().stream(),
                        userData.stream().map(this::fate))
                .flatMap(lines -> lines)
                .map(webhooks::normalize)
                .map(line -> names.matcher(line)
                        .replaceAll(name -> name.group().equals(tenant.namespace()) ? "NS" : "TARGET"))
                .map(line -> line.replaceAll(
                        "install-\\w{5}|(?<=[^a-zA-Z0-9])[a-zA-Z0-9]{26,}|\\b[0-9a-f]{8,}(-[0-9a-f]{4,})*\\b", "#"))
                .sorted()
                .toList();
    }

    /** Notes each plan and CSV at the first write that is answered, since the server may die amid a creation. */
    void wrote(String reply) {
        var object = new KubeObject((ObjectNode) Json.parse(reply));
        if (object.kind().equals(InstallPlan.TYPE.kind())) {
            created.putIfAbsent(
                    object.uid(), "made a plan for " + object.json().at("/spec/clusterServiceVersionNames"));
        } else if (object.kind().equals(ClusterServiceVersion.TYPE.kind())
                && object.label(Labels.COPIED_FROM).isEmpty()) {
            created.putIfAbsent(
                    object.uid(),
                    "made " + object.name()
                            + (variant.manual && !approved.contains(object.name()) ? " without approval" : ""));
        }
    }

    boolean isNamedIn(String text) {
        return (text.contains(tenant.namespace()) || text.contains(target.namespace()))
                && names.matcher(text).find();
    }

    FaultSchedule schedule() {
        return schedule;
    }

    List<String> namespaces() {
        return List.of(tenant.namespace(), target.namespace());
    }

    /** Repeats until it passes, since the API server may be restarting. */
    static void insist(ThrowingRunnable step) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .pollDelay(Duration.ZERO)
                .ignoreException(ApiException.class)
                .untilAsserted(step);
    }

    static void assertRunning(Tenant subscriber, TestBundle release) {
        assertThat(subscriber
                        .find(Subscription.TYPE, release.packageName())
                        .map(found -> found.rawCondition("Ready").toString())
                        .orElse(""))
                .contains("\"True\"", release.name() + " is running");
    }

    /** A release with cluster permissions and a ConfigMap. */
    static TestBundle app(Tenant author, String version, String reads) {
        return author.bundle("app", version)
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [" + reads
                                + "], verbs: [get]}]}]")
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: '" + version
                        + "'}}");
    }

    private void subscribe() {
        ImageCatalogs.source(tenant, "catalog", "image: '" + image + "'");
        TestCatalog.subscribe(
                tenant,
                new ObjectKey(tenant.namespace(), "catalog"),
                v1.packageName(),
                "installPlanApproval: " + (variant.manual ? "Manual" : "Automatic"));
        SubscriptionSteps.annotate(tenant, v1, Labels.ON_DELETE, Labels.UNINSTALL);
    }

    private void createUserData() {
        ObjectNode app = v1.api("App").newObject(tenant.namespace(), "mine");
        app.putObject("spec").put("size", 3);
        userData = List.of(
                cluster.kube().apply(v1.api("App"), app, "test"),
                tenant.find(BuiltInTypes.CRD, v1.crdName("App")).orElseThrow(AssertionError::new),
                tenant.find(BuiltInTypes.CRD, db.crdName("Db")).orElseThrow(AssertionError::new));
    }

    private String fate(KubeObject before) {
        boolean kept = tenant.find(before.kind().equals("App") ? v1.api("App") : BuiltInTypes.CRD, before.name())
                .filter(now -> now.uid().equals(before.uid())
                        && !now.isDeleting()
                        && lastingSpec(now).equals(lastingSpec(before)))
                .isPresent();
        return (kept ? "kept " : "lost ") + before.describe();
    }

    /** An uninstall removes the conversion webhook, and suspends the version that needs it. */
    private JsonNode lastingSpec(KubeObject object) {
        ObjectNode spec = object.json().path("spec").deepCopy();
        if (variant.global && spec.at("/versions/1") instanceof ObjectNode converted) {
            spec.remove("conversion");
            converted.remove("served");
        }
        return spec;
    }

    private void pin(TestBundle release) {
        SubscriptionSteps.annotate(tenant, v1, UpgradeAnnotations.VERSION, release.version());
    }

    private void approveAndAssertRunning(TestBundle release) {
        if (variant.manual) {
            SubscriptionSteps.plans(tenant).stream()
                    .filter(plan -> !plan.spec().approved() && plan.isIn(InstallPlanPhase.RequiresApproval))
                    .forEach(this::approve);
        }
        assertRunning(tenant, release);
    }

    private void approve(InstallPlan plan) {
        approved.addAll(plan.spec().clusterServiceVersionNames());
        SubscriptionSteps.approve(tenant, plan);
    }

    private TestBundle release(String version, String reads, String... admissionTypes) {
        return webhooks.addTo(app(tenant, version, reads), admissionTypes).requires("Db");
    }

    private static String role(String name) {
        return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-" + name
                + "}, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}";
    }
}
