package dev.jolm.manager.v0.crd;

import static dev.jolm.manager.testing.CrdVersions.CRD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.testing.CrdVersions;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.SubscriptionSteps;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import org.awaitility.core.ConditionFactory;

/** One seed's installs, upgrades, rollbacks and removals of two packages that ship random copies of one CRD. */
final class RandomCrdHistory {
    private static final List<String> VERSIONS = List.of("v1alpha1", "v1beta1", "v1");
    private static final List<String> FIELDS = List.of("size", "backup", "colour", "zone");
    private static final int RELEASES = 4;
    private static final int STEPS = 10;
    private static final String PIN = "jolm.dev/version";

    /** What became of the steps, in words. */
    final List<String> log = new ArrayList<>();

    private final Random random;
    private final Tenant home = ManagerExtension.newTenant();
    private final List<Operator> operators;

    /** The values that users have stored and not agreed to lose, by object and field. */
    private final Map<String, Map<String, String>> values = new HashMap<>();

    RandomCrdHistory(long seed) {
        this.random = new Random(new Random(seed).nextLong());
        this.operators = List.of(new Operator("a", home), new Operator("b", ManagerExtension.newTenant()));
    }

    void run() {
        for (int step = 0; step < STEPS; step++) {
            List<String> storedBefore = storedVersions();
            operators.get(random.nextInt(3) / 2).step();
            if (!storedVersions().containsAll(storedBefore)) {
                log.add("migrated");
            }
            assertNothingLost(random.nextInt(4) == 0);
            if (random.nextBoolean() || values.isEmpty()) {
                createObject("app-" + step);
            }
        }
        assertNothingLost(true);
    }

    private void createObject(String name) {
        JsonNode storage = storageVersion();
        ApiType type = CrdVersions.apps(home, storage.path("name").asText());
        ObjectNode object = type.newObject(home.namespace(), name);
        ObjectNode spec = object.putObject("spec");
        List<String> known = new ArrayList<>();
        storage.at("/schema/openAPIV3Schema/properties/spec/properties")
                .fieldNames()
                .forEachRemaining(known::add);
        if (!known.isEmpty()) {
            spec.put(known.get(random.nextInt(known.size())), name);
        }
        // The API server takes a moment to use a new schema.
        KubeObject stored = patiently()
                .ignoreException(ApiException.class)
                .until(
                        () -> ManagerExtension.kube().apply(type, object, "user"),
                        reply -> Json.textMap(reply.json().path("spec")).equals(Json.textMap(spec)));
        values.put(name, Json.textMap(stored.json().path("spec")));
    }

    /** @param rewrite whether to write each object first, which prunes it for good */
    private void assertNothingLost(boolean rewrite) {
        values.forEach((name, expected) -> {
            ApiType type = CrdVersions.apps(home, storageVersion().path("name").asText());
            JsonNode known = storageVersion().at("/schema/openAPIV3Schema/properties/spec/properties");
            assertThat(expected.keySet()).as("fields of %s after %s", name, log).allMatch(known::has);
            patiently()
                    .atMost(Duration.ofSeconds(20))
                    .ignoreException(ApiException.class)
                    .untilAsserted(() -> assertThat(home.find(type, name)
                                    .map(app -> Json.textMap(app.json().path("spec")))
                                    .orElse(Map.of()))
                            .as("%s after %s", name, log)
                            .containsAllEntriesOf(expected));
            if (rewrite) {
                KubeObject written = home.patch(type, name, "metadata: {labels: {step: s" + log.size() + "}}");
                assertThat(Json.textMap(written.json().path("spec")))
                        .as("%s, written after %s", name, log)
                        .containsAllEntriesOf(expected);
            }
        });
    }

    private JsonNode storageVersion() {
        return Json.items(home.get(BuiltInTypes.CRD, CRD).json().at("/spec/versions"))
                .filter(version -> version.path("storage").asBoolean())
                .findFirst()
                .orElseThrow();
    }

    private List<String> storedVersions() {
        return home.find(BuiltInTypes.CRD, CRD)
                .map(crd -> Json.texts(crd.json().at("/status/storedVersions")))
                .orElse(List.of());
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofSeconds(Long.getLong("patience", 120))).pollInterval(Duration.ofMillis(150));
    }

    /** Mostly one version with most fields, so that a good share of the changes goes through. */
    private String[] randomVersions() {
        int storage = random.nextInt(VERSIONS.size());
        List<String> entries = new ArrayList<>(List.of(CrdVersions.stored(VERSIONS.get(storage), randomFields())));
        for (int i = 0; i < VERSIONS.size(); i++) {
            int choice = random.nextInt(5);
            if (i != storage && choice < 2) {
                entries.add(CrdVersions.served(VERSIONS.get(i), randomFields()));
            } else if (i != storage && choice == 2) {
                entries.add(CrdVersions.unserved(VERSIONS.get(i), randomFields()));
            }
        }
        return entries.toArray(String[]::new);
    }

    private String[] randomFields() {
        return FIELDS.stream().filter(field -> random.nextInt(6) > 0).toArray(String[]::new);
    }

    private final class Operator {
        private final Tenant tenant;
        private final List<TestBundle> releases = new ArrayList<>();
        private final Deque<Integer> history = new ArrayDeque<>();

        Operator(String name, Tenant tenant) {
            this.tenant = tenant.ownNamespaceGroup();
            for (int i = 0; i < RELEASES; i++) {
                TestBundle release = CrdVersions.release(home, name, (i + 1) + ".0.0", randomVersions());
                releases.add(i == 0 ? release : release.replaces(releases.get(i - 1)));
            }
            TestCatalog.of(tenant, releases.toArray(TestBundle[]::new));
        }

        void step() {
            int choice = random.nextInt(6);
            if (history.isEmpty()) {
                install(random.nextInt(RELEASES - 1));
            } else if (choice < 2 && history.size() > 1) {
                int current = history.pop();
                if (!moveTo(history.peek(), current, "rollback")) {
                    history.push(current);
                }
            } else if (choice < 5 && history.peek() < RELEASES - 1) {
                if (moveTo(history.peek() + 1, history.peek(), "upgrade")) {
                    history.push(history.peek() + 1);
                }
            } else {
                remove();
                log.add("removal done");
            }
        }

        private void install(int index) {
            TestBundle release = releases.get(index);
            tenant.apply(Yaml.object("""
                    apiVersion: operators.coreos.com/v1alpha1
                    kind: Subscription
                    metadata: {name: %s, annotations: {%s: %s}}
                    spec: {name: %1$s, channel: stable, source: catalog, sourceNamespace: %s}
                    """.formatted(release.packageName(), PIN, release.version(), tenant.namespace())));
            if (goesThrough(release, "install")) {
                history.push(index);
            } else {
                remove();
            }
        }

        private boolean moveTo(int index, int current, String kind) {
            TestBundle release = releases.get(index);
            SubscriptionSteps.annotate(tenant, release, PIN, release.version());
            if (goesThrough(release, kind)) {
                return true;
            }
            // Or it could go ahead later, in the middle of another step.
            SubscriptionSteps.annotate(
                    tenant, release, PIN, releases.get(current).version());
            patiently().until(() -> openPlan().isEmpty());
            return false;
        }

        private boolean goesThrough(TestBundle release, String kind) {
            String outcome = outcome(release, Set.of());
            if (outcome.equals("held") && random.nextBoolean()) {
                InstallPlan plan = openPlan().orElseThrow();
                Set<String> approved = removedFields(plan);
                SubscriptionSteps.approve(tenant, plan);
                log.add(kind + " approved");
                outcome = outcome(release, approved);
                if (outcome.equals("done")) {
                    values.values().forEach(fields -> fields.keySet().removeAll(approved));
                }
            }
            log.add(kind + " " + outcome);
            return outcome.equals("done");
        }

        private String outcome(TestBundle release, Set<String> approved) {
            patiently()
                    .untilAsserted(() -> assertThat(state(release, approved))
                            .as(() -> release.name() + " after " + log + ": "
                                    + tenant.get(Subscription.TYPE, release.packageName())
                                            .json()
                                            .path("status"))
                            .isNotEmpty());
            return state(release, approved);
        }

        private String state(TestBundle release, Set<String> approved) {
            Optional<InstallPlan> plan = openPlan();
            if (plan.filter(open -> open.isIn(InstallPlanPhase.Failed)).isPresent()) {
                return "refused";
            }
            if (plan.filter(open -> !approved.containsAll(removedFields(open))).isPresent()) {
                return "held";
            }
            JsonNode ready =
                    tenant.get(Subscription.TYPE, release.packageName()).rawCondition("Ready");
            return ready.path("message").asText().startsWith(release.name() + " is running") ? "done" : "";
        }

        private Set<String> removedFields(InstallPlan plan) {
            Set<String> fields = new TreeSet<>();
            plan.annotation("jolm.dev/removed-fields")
                    .ifPresent(text ->
                            text.lines().forEach(line -> fields.add(line.substring(line.lastIndexOf('.') + 1))));
            return fields;
        }

        private Optional<InstallPlan> openPlan() {
            return SubscriptionSteps.plans(tenant).stream()
                    .filter(plan -> !plan.isComplete())
                    .findFirst();
        }

        private void remove() {
            tenant.delete(Subscription.TYPE, releases.get(0).packageName());
            patiently().until(() -> {
                List<ApiType> kinds = List.of(InstallPlan.TYPE, ClusterServiceVersion.TYPE);
                kinds.forEach(kind -> tenant.list(kind).forEach(object -> tenant.delete(kind, object.name())));
                return kinds.stream().allMatch(kind -> tenant.list(kind).isEmpty())
                        && tenant.list(BuiltInTypes.DEPLOYMENT).isEmpty()
                        && tenant.find(
                                        BuiltInTypes.SERVICE_ACCOUNT,
                                        releases.get(0).packageName())
                                .isEmpty();
            });
            history.clear();
        }
    }
}
