package dev.jolm.manager.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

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
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import dev.jolm.testkit.TestImage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;

/** What one admin does: install an operator with its dependency, upgrade it twice, roll it back, and remove both. */
final class OperatorLifecycleScenario {
    static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 120));

    /** Told when a step has come to its end. */
    interface Witness {
        void reached(String step);
    }

    private final Tenant tenant = ManagerExtension.newTenant();
    private final Tenant target = ManagerExtension.newTenant();
    private final Pattern names = Pattern.compile("\\b(" + tenant.namespace() + "|" + target.namespace() + ")\\b");
    private final TestBundle db = tenant.bundle("db", "1.0.0").owns("Db");
    private final TestBundle v1 = app("1.0.0", "nodes").ships(role("old"));
    private final TestBundle v2 = app("2.0.0", "namespaces").replaces(v1).ships(role("old"));
    private final TestBundle v3 = app("3.0.0", "pods").replaces(v2).ships(role("new"));
    private final boolean manual;
    private final FaultSchedule schedule;
    private final String image;
    private final Set<String> approved = ConcurrentHashMap.newKeySet();
    private final Map<String, String> deeds = new ConcurrentHashMap<>();
    private final List<KubeObject> userData = new ArrayList<>();

    OperatorLifecycleScenario(FaultInjectingManager injectingManager, boolean manual, FaultSchedule schedule) {
        this.manual = manual;
        this.schedule = schedule;
        injectingManager.add(this);
        String catalog = Stream.of(new TestBundle[] {db}, new TestBundle[] {v1, v2, v3})
                .map(releases -> ImageCatalogs.catalog(
                        release -> injectingManager.push(
                                release.packageName() + ":" + release.version(),
                                TestImage.bundle(release.manifests().objects())),
                        releases))
                .reduce("", (text, next) -> text + next + "\n");
        image = injectingManager.push(tenant.namespace() + ":latest", TestImage.catalog(catalog));
    }

    void tell(Witness witness) {
        insist(() -> {
            ImageCatalogs.source(tenant, "catalog", "image: '" + image + "'");
            TestCatalog.subscribe(
                    tenant,
                    new ObjectKey(tenant.namespace(), "catalog"),
                    v1.packageName(),
                    "installPlanApproval: " + (manual ? "Manual" : "Automatic"));
            SubscriptionSteps.annotate(tenant, v1, "jolm.dev/on-delete", "uninstall");
        });
        pin(v1);
        insist(() -> tenant.group(tenant.namespace(), target.namespace()));
        awaitRunning(v1);
        insist(() -> userData.addAll(List.of(
                tenant.apply("{apiVersion: $NS.example.com/v1, kind: App, metadata: {name: mine}, spec: {size: 3}}"),
                tenant.get(BuiltInTypes.CRD, v1.crdName("App")),
                tenant.get(BuiltInTypes.CRD, db.crdName("Db")))));
        witness.reached("install");

        pin(v3);
        awaitRunning(v3);
        witness.reached("upgrade");

        approved.clear();
        pin(v2);
        awaitRunning(v2);
        witness.reached("rollback");

        insist(() -> tenant.delete(Subscription.TYPE, v1.packageName()));
        insist(() ->
                assertThat(tenant.find(ClusterServiceVersion.TYPE, v2.name())).isEmpty());
        insist(() -> tenant.list(Subscription.TYPE)
                .forEach(left -> ManagerExtension.kube().delete(Subscription.TYPE, left)));
        insist(() -> assertThat(tenant.list(InstallPlan.TYPE)).isEmpty());
        insist(() -> tenant.delete(ClusterServiceVersion.TYPE, db.name()));
        insist(() -> assertThat(tenant.list(ClusterServiceVersion.TYPE)).isEmpty());
        witness.reached("removal");
    }

    /** The cluster's objects and what the manager did that they no longer show, in terms that all stories share. */
    List<String> state() {
        return Stream.of(
                        ClusterStateDump.take(List.of(tenant.namespace(), target.namespace()), this::isNamedIn)
                                .stream(),
                        deeds.values().stream(),
                        userData.stream().map(this::fate))
                .flatMap(lines -> lines)
                .map(line -> names.matcher(line)
                        .replaceAll(name -> name.group().equals(tenant.namespace()) ? "NS" : "TARGET"))
                .map(line -> line.replaceAll(
                        "install-\\w{5}|(?<![a-zA-Z0-9])[a-zA-Z0-9]{26,}|\\b[0-9a-f]{8,}(-[0-9a-f]{4,})*\\b", "#"))
                .sorted()
                .toList();
    }

    /** Notes each plan and CSV at the first write that is answered, since the server may die amid a creation. */
    void wrote(String reply) {
        var object = new KubeObject((ObjectNode) Json.parse(reply));
        if (object.kind().equals(InstallPlan.TYPE.kind())) {
            deeds.putIfAbsent(object.uid(), "made a plan for " + object.json().at("/spec/clusterServiceVersionNames"));
        } else if (object.kind().equals(ClusterServiceVersion.TYPE.kind())
                && object.label(Labels.COPIED_FROM).isEmpty()) {
            deeds.putIfAbsent(
                    object.uid(),
                    "made " + object.name() + (manual && !approved.contains(object.name()) ? " without approval" : ""));
        }
    }

    List<String> plans() {
        return SubscriptionSteps.plans(tenant).stream()
                .map(plan -> plan.name() + " " + plan.status().phase() + " "
                        + plan.status().message())
                .toList();
    }

    boolean isNamedIn(String text) {
        return names.matcher(text).find();
    }

    FaultSchedule schedule() {
        return schedule;
    }

    Tenant tenant() {
        return tenant;
    }

    /** Repeats until it passes, since the API server may be restarting. */
    static void insist(ThrowingRunnable step) {
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .pollDelay(Duration.ZERO)
                .ignoreException(ApiException.class)
                .untilAsserted(step);
    }

    private String fate(KubeObject before) {
        boolean kept = tenant.find(before.kind().equals("App") ? v1.api("App") : BuiltInTypes.CRD, before.name())
                .filter(now -> now.uid().equals(before.uid())
                        && !now.isDeleting()
                        && now.json().path("spec").equals(before.json().path("spec")))
                .isPresent();
        return (kept ? "kept " : "lost ") + before.describe();
    }

    private void pin(TestBundle release) {
        insist(() -> SubscriptionSteps.annotate(tenant, v1, UpgradeAnnotations.VERSION, release.version()));
    }

    private void awaitRunning(TestBundle release) {
        insist(() -> {
            if (manual) {
                SubscriptionSteps.plans(tenant).stream()
                        .filter(plan -> !plan.spec().approved() && plan.isIn(InstallPlanPhase.RequiresApproval))
                        .forEach(this::approve);
            }
            assertThat(tenant.find(Subscription.TYPE, v1.packageName())
                            .map(found -> found.rawCondition("Ready").toString())
                            .orElse(""))
                    .contains("\"True\"", release.name() + " is running");
        });
    }

    private void approve(InstallPlan plan) {
        approved.addAll(plan.spec().clusterServiceVersionNames());
        SubscriptionSteps.approve(tenant, plan);
    }

    private TestBundle app(String version, String reads) {
        return tenant.bundle("app", version)
                .owns("App")
                .requires("Db")
                .set(
                        "/spec/install/spec/clusterPermissions",
                        "[{serviceAccountName: $NS-app, rules: [{apiGroups: [''], resources: [" + reads
                                + "], verbs: [get]}]}]")
                .ships("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: '" + version
                        + "'}}");
    }

    private static String role(String name) {
        return "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: $NS-" + name
                + "}, rules: [{nonResourceURLs: [/metrics], verbs: [get]}]}";
    }
}
