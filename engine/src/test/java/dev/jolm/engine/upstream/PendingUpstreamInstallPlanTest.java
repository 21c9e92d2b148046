package dev.jolm.engine.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PendingUpstreamInstallPlanTest {
    private static final Gvk WIDGET = new Gvk("example.com", "v1", "Widget");
    private static final List<Subscription> SUBSCRIPTIONS =
            List.of(subscription("other", "Automatic"), subscription("app", "Manual"));

    @Test
    void anUnapprovedPlanKeepsTheManualOperatorAndWhatItNeeds() {
        PendingUpstreamInstallPlan waiting = PendingUpstreamInstallPlan.of(
                        plan("RequiresApproval", false), SUBSCRIPTIONS)
                .orElseThrow();

        assertThat(waiting.names()).containsExactly("library.v1", "app.v1");
        assertThat(waiting.channelOf(waiting.releases().get(0))).isEqualTo("beta");
        assertThat(waiting.releases().get(1).replaces()).isEqualTo("app.v0");
    }

    @Test
    void anApprovedPlanKeepsEverything() {
        assertThat(PendingUpstreamInstallPlan.of(plan("Installing", true), SUBSCRIPTIONS)
                        .orElseThrow()
                        .names())
                .containsExactly("other.v1", "library.v1", "app.v1");
    }

    @Test
    void aPlanThatFailedOrThatNoSubscriptionAwaitsIsNotAdopted() {
        assertThat(PendingUpstreamInstallPlan.of(plan("Failed", true), SUBSCRIPTIONS))
                .isEmpty();
        assertThat(PendingUpstreamInstallPlan.of(plan("Installing", true), List.of()))
                .isEmpty();
    }

    /** As for a catalog that carries its manifests. */
    private static InstallPlan plan(String phase, boolean approved) {
        ObjectNode plan = InstallPlan.TYPE.newObject("a", "install-1");
        plan.putObject("spec")
                .put("approved", approved)
                .set("clusterServiceVersionNames", Json.tree(List.of("other.v1", "app.v1", "library.v1")));
        plan.putObject("status")
                .put("phase", phase)
                .putArray("plan")
                .add(csv("other"))
                .add(csv("app", BundleProperty.requires(WIDGET)))
                .add(csv("library", BundleProperty.provides(WIDGET)))
                .add(step("Subscription", "library-beta", Yaml.object("spec: {name: library, channel: beta}")));
        return InstallPlan.of(plan);
    }

    private static ObjectNode csv(String name, BundleProperty... more) {
        ObjectNode csv = Yaml.object("spec: {replaces: " + name + ".v0}");
        csv.withObject("/metadata/annotations")
                .put(
                        Labels.PROPERTIES,
                        CsvPropertiesAnnotation.write(
                                Stream.concat(Stream.of(BundleProperty.ofPackage(name, "1.0.0")), Stream.of(more))
                                        .toList()));
        return step("ClusterServiceVersion", name + ".v1", csv);
    }

    private static ObjectNode step(String kind, String name, JsonNode manifest) {
        return Json.object()
                .set(
                        "resource",
                        Json.object().put("kind", kind).put("name", name).put("manifest", manifest.toString()));
    }

    private static Subscription subscription(String name, String approval) {
        return Subscription.of(
                Yaml.object("{spec: {name: %s, installPlanApproval: %s}, status: {installPlanRef: {name: install-1}}}"
                        .formatted(name, approval)));
    }
}
