package dev.jolm.client.takeover;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.client.setup.OlmObjectsSnapshot;
import dev.jolm.client.takeover.TakeOverPlan.Effect;
import dev.jolm.engine.resolve.VisibleCatalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class NamespaceTakeOverPlannerTest {
    private static final ObjectKey CATALOG = new ObjectKey("olm", "apps");
    private static final List<String> PACKAGES = List.of("careful", "eager", "wary");
    private static final OperatorGroup GROUP = OperatorGroup.of(
            Yaml.object(
                    "{metadata: {name: g, namespace: a}, spec: {targetNamespaces: [a]}, status: {namespaces: [a], lastUpdated: '2026-01-01T00:00:00Z'}}"));

    @Test
    void aPlanForTheWholeNamespaceFallsApart() {
        Catalog content =
                Catalog.of(PACKAGES.stream().map(name -> offer(name, 1)).toList());

        assertThat(fates(VisibleCatalog.of(CATALOG, 0, content), false))
                .isEqualTo(Map.of(
                        "careful.v1",
                        Effect.KEEPS_WAITING,
                        "eager.v1",
                        Effect.RELEASED,
                        "wary.v1",
                        Effect.NEEDS_NEW_APPROVAL));
        assertThat(fates(VisibleCatalog.of(CATALOG, 0, content), true).values())
                .containsExactly(Effect.STARTS, Effect.STARTS, Effect.STARTS);
    }

    @Test
    void withNoCatalogUpstreamsPlanTellsTheSame() {
        assertThat(fates(VisibleCatalog.unavailable(CATALOG, 0, "unreachable"), false))
                .isEqualTo(Map.of(
                        "careful.v1",
                        Effect.KEEPS_WAITING,
                        "eager.v1",
                        Effect.RELEASED,
                        "wary.v1",
                        Effect.NEEDS_NEW_APPROVAL));
    }

    @Test
    void everyAutomaticStepIsForeseen() {
        assertThat(changes(csv("a", "eager.v1", "Succeeded", "InstallSucceeded")))
                .containsExactly("eager.v2", "eager.v3");
    }

    @Test
    void anOperatorThatItsOperatorGroupRejectsServesNobody() {
        assertThat(changes(csv("b", "eager.v1", "Failed", "TooManyOperatorGroups")))
                .containsExactly("eager.v3");
    }

    @Test
    void aFirstInstallThatHasLongLackedItsRequirementsIsReplaced() {
        assertThat(changes(csv("a", "eager.v2", "Pending", "RequirementsNotMet")))
                .containsExactly("eager.v3");
    }

    @Test
    void aNamespaceCanOptOutOfTheGlobalCatalogs() {
        var group = OperatorGroup.of(
                Yaml.object(
                        "{metadata: {name: g, namespace: a, annotations: {olm.operatorframework.io/exclude-global-namespace-resolution: 'true'}}}"));
        var olmObjects = new OlmObjectsSnapshot(List.of(), List.of(group), List.of(), List.of(), List.of());

        assertThat(olmObjects.sees("a", CATALOG, "olm")).isFalse();
        assertThat(olmObjects.sees("b", CATALOG, "olm")).isTrue();
    }

    private static List<String> changes(ClusterServiceVersion csv) {
        var olmObjects = new OlmObjectsSnapshot(
                List.of(), List.of(GROUP), List.of(subscription("eager")), List.of(), List.of(csv));
        var catalog = VisibleCatalog.of(CATALOG, 0, Catalog.of(List.of(offer("eager", 3))));
        return new NamespaceTakeOverPlanner("a", olmObjects, List.of(catalog), Version.parse("1.34.0"))
                .changes().stream().map(change -> change.release().name()).toList();
    }

    private static ClusterServiceVersion csv(String namespace, String name, String phase, String reason) {
        ObjectNode csv = ClusterServiceVersion.TYPE.newObject(namespace, name);
        csv.withObject("/metadata/annotations")
                .put(Labels.TARGET_NAMESPACES, "a")
                .put(Labels.PROPERTIES, CsvPropertiesAnnotation.write(properties("eager")));
        csv.putObject("status")
                .put("phase", phase)
                .put("reason", reason)
                .put("lastTransitionTime", "2020-01-01T00:00:00Z");
        return ClusterServiceVersion.of(csv);
    }

    private static Map<String, Effect> fates(VisibleCatalog catalog, boolean approved) {

        var olmObjects = new OlmObjectsSnapshot(
                List.of(),
                List.of(GROUP),
                PACKAGES.stream()
                        .map(NamespaceTakeOverPlannerTest::subscription)
                        .toList(),
                List.of(plan(approved)),
                List.of());
        return new NamespaceTakeOverPlanner("a", olmObjects, List.of(catalog), Version.parse("1.34.0"))
                .changes().stream()
                        .collect(Collectors.toMap(change -> change.release().name(), TakeOverPlan.Change::fate));
    }

    private static Subscription subscription(String name) {
        return Subscription.of(Yaml.object("""
                metadata: {name: %1$s, namespace: a}
                spec: {name: %1$s, source: apps, sourceNamespace: olm, installPlanApproval: %2$s}
                status: {installPlanRef: {name: install-1}}
                """.formatted(name, name.equals("eager") ? "Automatic" : "Manual")));
    }

    private static InstallPlan plan(boolean approved) {
        ObjectNode plan = Yaml.object(
                "{metadata: {name: install-1, namespace: a}, spec: {approved: %s}, status: {phase: RequiresApproval}}"
                        .formatted(approved));
        for (String name : PACKAGES) {
            plan.withArray("/spec/clusterServiceVersionNames").add(name + ".v1");
            plan.withArray("/status/plan")
                    .addObject()
                    .putObject("resource")
                    .put("kind", "ClusterServiceVersion")
                    .put("name", name + ".v1")
                    .put("manifest", "{}");
            plan.withArray("/status/bundleLookups")
                    .addObject()
                    .put("identifier", name + ".v1")
                    .put("properties", CsvPropertiesAnnotation.write(properties(name)));
        }
        return InstallPlan.of(plan);
    }

    private static CatalogPackage offer(String name, int releases) {
        Map<String, Bundle> bundles = new HashMap<>();
        List<Channel.Entry> entries = new ArrayList<>();
        for (int major = 1; major <= releases; major++) {
            String release = name + ".v" + major;
            String version = major + ".0.0";
            bundles.put(
                    release,
                    new Bundle(
                            release,
                            name,
                            Version.parse(version),
                            "example.invalid/" + name,
                            List.of(BundleProperty.ofPackage(name, version)),
                            null,
                            "",
                            () -> Bundle.Details.NONE));
            entries.add(new Channel.Entry(release, major == 1 ? "" : name + ".v" + (major - 1), List.of(), ""));
        }
        var channel = new Channel("stable", entries, "");
        return new CatalogPackage(
                name,
                "stable",
                new TreeMap<>(Map.of("stable", channel)),
                bundles,
                "",
                () -> CatalogPackage.Display.NONE);
    }

    private static List<BundleProperty> properties(String name) {
        return List.of(BundleProperty.ofPackage(name, "1.0.0"));
    }
}
