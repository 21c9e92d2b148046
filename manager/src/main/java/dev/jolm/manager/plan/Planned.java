package dev.jolm.manager.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.deployment.CertificateMounts;
import dev.jolm.planner.deployment.Deployments;
import dev.jolm.planner.deployment.Overrides;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.group.Membership;
import dev.jolm.planner.plan.DependencySubscription;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.plan.Release;
import dev.jolm.planner.plan.RenderedBundle;
import dev.jolm.planner.webhook.Server;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One release of a plan, rendered for the plan's namespace and group. */
public record Planned(Release release, RenderedBundle bundle, ClusterServiceVersion csv, Map<String, String> labels) {
    public static Planned of(Release release, Manifests manifests, OperatorGroup group) {
        RenderedBundle bundle = RenderedBundle.of(manifests, group.namespace());
        Map<String, String> labels = Map.of(ComponentLabel.of(release.bundle().packageName(), group.namespace()), "");
        return new Planned(
                release,
                bundle,
                ClusterServiceVersion.of(bundle.csvFor(release, labels, Membership.annotations(group))),
                labels);
    }

    String name() {
        return release.name();
    }

    List<Part> crds() {
        return bundle.parts().stream().filter(Part::isCrd).toList();
    }

    List<Part> otherParts() {
        return bundle.parts().stream().filter(part -> !part.isCrd()).toList();
    }

    Optional<KubeObject> subscription(InstallPlan plan) {
        return release.dependency()
                ? Optional.of(new KubeObject(DependencySubscription.render(release, plan.key())))
                : Optional.empty();
    }

    /** The {@code spec.config} of its package's Subscription, if that is among these. */
    public JsonNode config(List<Subscription> subscriptions) {
        return subscriptions.stream()
                .filter(subscription ->
                        subscription.spec().name().equals(release.bundle().packageName()))
                .map(subscription -> subscription.json().at("/spec/config"))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }

    /** As its CSV will make them, but for the hash of their certificates. None if the CSV is defective. */
    public List<ObjectNode> deployments(JsonNode config) {
        return deployments(new Overrides(config, Json.MAPPER.missingNode()));
    }

    public List<ObjectNode> deployments(Overrides overrides) {
        if (Defects.of(csv).isPresent()) {
            return List.of();
        }
        List<Server> servers = Server.of(csv);
        return csv.spec().deployments().stream()
                .map(entry -> Deployments.render(
                        csv,
                        entry,
                        servers.stream()
                                .filter(server -> server.deployment().name().equals(entry.name()))
                                .findFirst()
                                .map(server ->
                                        new CertificateMounts(server.secret().name(), "", Set.of())),
                        overrides))
                .toList();
    }
}
