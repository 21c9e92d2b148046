package dev.jolm.manager.faults;

import static dev.jolm.manager.faults.OperatorLifecycleScenario.insist;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.manager.testing.ImageCatalogs;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.v0.webhook.WebhookFixtures;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/**
 * Careless administrators of two namespaces, who create, edit and delete objects at random and at the same time. The
 * seed fixes each one's changes.
 */
final class RandomChurn {
    private static final int THREADS = 3;
    private static final int CHANGES_PER_THREAD = 8;

    private static final List<ApiType> DELETABLE = List.of(
            BuiltInTypes.DEPLOYMENT,
            BuiltInTypes.SERVICE_ACCOUNT,
            BuiltInTypes.CONFIG_MAP,
            BuiltInTypes.SECRET,
            BuiltInTypes.SERVICE,
            BuiltInTypes.ROLE,
            BuiltInTypes.ROLE_BINDING,
            BuiltInTypes.CLUSTER_ROLE,
            BuiltInTypes.CLUSTER_ROLE_BINDING,
            BuiltInTypes.VALIDATING_WEBHOOKS,
            BuiltInTypes.CRD,
            InstallPlan.TYPE,
            OperatorCondition.TYPE,
            Operator.TYPE);
    private static final List<Map.Entry<ApiType, String>> EDITS = List.of(
            Map.entry(BuiltInTypes.DEPLOYMENT, "spec: {replicas: 3}"),
            Map.entry(BuiltInTypes.SECRET, "data: {tls.crt: ''}"),
            Map.entry(BuiltInTypes.ROLE, "rules: []"),
            Map.entry(BuiltInTypes.CLUSTER_ROLE_BINDING, "subjects: []"),
            Map.entry(BuiltInTypes.VALIDATING_WEBHOOKS, "webhooks: []"),
            Map.entry(ClusterServiceVersion.TYPE, "metadata: {annotations: {edited: 'true'}}"),
            Map.entry(ClusterServiceVersion.TYPE, "spec: {displayName: Edited}"),
            Map.entry(InstallPlan.TYPE, "spec: {approved: true}"));

    private record ChurnChange(String description, Consumer<Tenant> action) {}

    private final FaultInjectingCluster cluster;
    private final KubeClient kube;
    private final Random random;
    private final Tenant kept;
    private final Tenant deleted;
    private final Pattern names;
    private final TestBundle v1;
    private final TestBundle v2;
    private final String oldCatalog;
    private final String catalog;

    RandomChurn(FaultInjectingCluster cluster, long seed) {
        this.cluster = cluster;
        this.kube = cluster.kube();
        this.random = new Random(seed * 104_729);
        this.kept = cluster.newTenant();
        this.deleted = cluster.newTenant();
        this.names = Pattern.compile("\\b(" + kept.namespace() + "|" + deleted.namespace() + ")\\b");
        this.v1 = release("1.0.0");
        this.v2 = release("2.0.0").replaces(v1);
        this.oldCatalog = cluster.pushCatalog(kept.namespace() + ":old", new TestBundle[] {v1});
        this.catalog = cluster.pushCatalog(kept.namespace() + ":latest", new TestBundle[] {v1, v2});
        for (Tenant tenant : List.of(kept, deleted)) {
            applyCatalog(tenant, oldCatalog);
            tenant.ownNamespaceGroup();
        }
    }

    /** One task for each administrator. A scenario's progress paces them, so they act amid its faults. */
    List<Callable<?>> threads(FaultSchedule pace, int expectedWrites) {
        List<Callable<?>> threads = new ArrayList<>();
        for (Tenant tenant : List.of(kept, deleted)) {
            threads.add(() -> {
                apply(new ChurnChange("subscribe", it -> subscribe(it, "{}", "")), tenant);
                return null;
            });
        }
        for (int thread = 0; thread < THREADS; thread++) {
            int[] due =
                    random.ints(CHANGES_PER_THREAD, 0, expectedWrites).sorted().toArray();
            List<Map.Entry<ChurnChange, Tenant>> changes = IntStream.of(due)
                    .mapToObj(write -> Map.entry(randomChange(), oneOf(kept, deleted)))
                    .toList();
            threads.add(() -> {
                for (int i = 0; i < due.length; i++) {
                    pace.awaitWrites(due[i]);
                    apply(changes.get(i).getKey(), changes.get(i).getValue());
                }
                return null;
            });
        }
        return threads;
    }

    /** Whatever happened, valid objects must lead to a running operator without anything being deleted by hand. */
    void assertRecovers() {
        insist(() -> {
            if (hasOrphans(deleted)) {
                cluster.log("Kubernetes removed " + deleted.namespace() + " without its objects; deleting it again");
                createNamespace(deleted);
            }
            deleted.delete(BuiltInTypes.NAMESPACE, "$NS");
        });
        insist(() -> {
            createNamespace(kept);
            kept.delete(OperatorGroup.TYPE, "second");
            kept.ownNamespaceGroup();
            applyCatalog(kept, catalog);
            subscribe(kept, "{}", "");
        });
        insist(() -> {
            ageHandMadeCsv();
            OperatorLifecycleScenario.assertRunning(kept, v2);
        });
    }

    /**
     * Whether an administrator's objects have outlived their namespace. The namespace controller can miss custom
     * resources while kube-apiserver starts, and jolm must not delete them.
     */
    private static boolean hasOrphans(Tenant tenant) {
        return tenant.find(BuiltInTypes.NAMESPACE, "$NS").isEmpty()
                && Stream.of(Subscription.TYPE, OperatorGroup.TYPE, CatalogSource.TYPE, ClusterServiceVersion.TYPE)
                        .anyMatch(type -> !tenant.list(type).isEmpty());
    }

    /** A CSV that was applied by hand lacks its ServiceAccount, and is replaced only after five minutes in Pending. */
    private void ageHandMadeCsv() {
        String longAgo = "2020-01-01T00:00:00Z";
        kept.find(ClusterServiceVersion.TYPE, v1.name())
                .filter(csv -> csv.annotation(BundleRef.ANNOTATION).isEmpty()
                        && csv.text("/status/reason").equals(CsvReason.RequirementsNotMet.name())
                        && !csv.text("/status/lastTransitionTime").equals(longAgo))
                .ifPresent(csv -> kube.replaceStatus(
                        ClusterServiceVersion.TYPE,
                        csv,
                        csv.json().withObjectProperty("status").deepCopy().put("lastTransitionTime", longAgo)));
    }

    /** Deletes what the administrators made, and the CRD. All else must follow, also in the namespace that stays. */
    void assertNoLeftovers() {
        insist(() -> kept.delete(Subscription.TYPE, v1.packageName()));
        insist(() -> assertThat(kept.list(InstallPlan.TYPE)).isEmpty());
        insist(() -> {
            Stream.of(ClusterServiceVersion.TYPE, OperatorGroup.TYPE, CatalogSource.TYPE)
                    .forEach(type -> kept.list(type).forEach(object -> kube.delete(type, object)));
            assertThat(kept.list(ClusterServiceVersion.TYPE)).isEmpty();
            assertThat(deleted.find(BuiltInTypes.NAMESPACE, "$NS")).isEmpty();
        });
        insist(() -> kept.delete(BuiltInTypes.CRD, v1.crdName("App")));
        insist(() -> assertThat(state())
                .as("leftovers")
                .containsExactly(
                        "Namespace %s {kubernetes.io/metadata.name=%<s} [] [] []".formatted(kept.namespace()),
                        "ServiceAccount %s/default {} [] [] []".formatted(kept.namespace())));
    }

    List<String> namespaces() {
        return List.of(kept.namespace(), deleted.namespace());
    }

    private List<String> state() {
        return ClusterStateDump.take(kube, namespaces(), names.asPredicate()).stream()
                .sorted()
                .toList();
    }

    private ChurnChange randomChange() {
        int which = random.nextInt(1000);
        return switch (random.nextInt(20)) {
            case 0, 1, 2 -> {
                String annotations = oneOf(
                        "{}",
                        "{jolm.dev/version: 1.0.0}",
                        "{jolm.dev/version: 2.x}",
                        "{jolm.dev/on-delete: uninstall}");
                String spec = oneOf(
                        "",
                        "",
                        "installPlanApproval: Manual",
                        "channel: missing",
                        "config: {env: [{name: A, value: b}]}");
                yield new ChurnChange(
                        "subscribe with " + annotations + " " + spec, tenant -> subscribe(tenant, annotations, spec));
            }
            case 3 -> deletion(oneOf(Subscription.TYPE, CatalogSource.TYPE), which);
            case 4 ->
                new ChurnChange(
                        "apply the first CSV by hand",
                        tenant -> tenant.apply(v1.manifests().csv().json()));
            case 5 -> deletion(ClusterServiceVersion.TYPE, which);
            case 6, 7 -> {
                String name = oneOf("group", "group", "group", "second");
                String targets = oneOf("$NS", "$NS", "", String.join(", ", namespaces()), deleted.namespace());
                yield new ChurnChange(
                        "apply OperatorGroup " + name + " for [" + targets + "]",
                        tenant -> tenant.apply(
                                "{apiVersion: operators.coreos.com/v1, kind: OperatorGroup, metadata: {name: %s}, spec: {targetNamespaces: [%s]}}"
                                        .formatted(name, targets)));
            }
            case 8 -> deletion(OperatorGroup.TYPE, which);
            case 9, 10 -> {
                String image = oneOf(catalog, catalog, oldCatalog, catalog.replaceFirst("@.*", ":missing"));
                yield new ChurnChange("apply the catalog " + image, tenant -> applyCatalog(tenant, image));
            }
            case 11, 12, 13, 14 -> deletion(DELETABLE.get(random.nextInt(DELETABLE.size())), which);
            case 15, 16, 17, 18 -> {
                Map.Entry<ApiType, String> edit = EDITS.get(random.nextInt(EDITS.size()));
                yield change(
                        "set " + edit.getValue() + " in",
                        edit.getKey(),
                        which,
                        object -> kube.patch(edit.getKey(), object.key(), Yaml.object(edit.getValue())));
            }
            default -> new ChurnChange("delete the namespace", tenant -> tenant.delete(BuiltInTypes.NAMESPACE, "$NS"));
        };
    }

    private ChurnChange deletion(ApiType type, int which) {
        return change("delete", type, which, object -> kube.delete(type, object));
    }

    private ChurnChange change(String verb, ApiType type, int which, Consumer<KubeObject> action) {
        return new ChurnChange(verb + " a " + type.kind(), tenant -> {
            ListOptions scope = type.namespaced() ? ListOptions.in(tenant.namespace()) : ListOptions.ALL;
            List<KubeObject> candidates = kube.list(type, scope.onlyMetadata()).stream()
                    .filter(object -> names.matcher(object.key() + " "
                                    + object.label(Labels.OWNER_NAMESPACE).orElse(""))
                            .find())
                    .filter(object -> !object.name().equals("default"))
                    .toList();
            if (!candidates.isEmpty()) {
                KubeObject chosen = candidates.get(which % candidates.size());
                cluster.log("churn in " + tenant.namespace() + " chose " + chosen.key());
                action.accept(chosen);
            }
        });
    }

    private void apply(ChurnChange change, Tenant tenant) {
        String line = "churn in " + tenant.namespace() + ": " + change.description;
        try {
            createNamespace(tenant);
            change.action.accept(tenant);
            cluster.log(line);
        } catch (ApiException | ConditionTimeoutException e) {
            // The namespace is terminating, another thread was faster, or the API server is down.
            cluster.log(line + " failed: " + e.getMessage());
        }
    }

    private void createNamespace(Tenant tenant) {
        KubeObject namespace =
                kube.apply(BuiltInTypes.NAMESPACE, BuiltInTypes.NAMESPACE.newObject("", tenant.namespace()), "test");
        if (namespace.isDeleting()) {
            throw ApiException.forbidden("the namespace is terminating");
        }
    }

    private void subscribe(Tenant tenant, String annotations, String spec) {
        var subscription = Subscription.TYPE.newObject(tenant.namespace(), v1.packageName());
        subscription.withObject("/metadata").set("annotations", Yaml.object(annotations));
        tenant.apply(subscription.set(
                "spec",
                Yaml.object("{name: %s, source: catalog, sourceNamespace: %s, %s}"
                        .formatted(v1.packageName(), tenant.namespace(), spec))));
    }

    private static void applyCatalog(Tenant tenant, String image) {
        ImageCatalogs.source(tenant, "catalog", "image: '" + image + "'");
    }

    /** Its webhook has no server, and nothing calls it. */
    private TestBundle release(String version) {
        return OperatorLifecycleScenario.app(kept, version, "nodes")
                .owns("App")
                .set("/spec/webhookdefinitions", "[" + WebhookFixtures.admission("Validating", "check", 443) + "]");
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
