package dev.jolm.planner.plan;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.RemovedApi;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.render.RenderedBundle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One release of an InstallPlan, rendered for the plan's namespace and OperatorGroup.
 *
 * @param csv the CSV to create
 */
public record PlannedRelease(Release release, ClusterServiceVersion csv, RenderedBundle bundle) {

    public static PlannedRelease of(Release release, Manifests manifests, OperatorGroup group) {
        ClusterServiceVersion csv = ClusterServiceVersion.of(release.csv(manifests, group));
        return new PlannedRelease(
                release, csv, RenderedBundle.of(manifests, Targets.forCsv(csv, group), RenderConfig.DEFAULT));
    }

    public static List<PlannedRelease> allOf(
            List<Release> releases, Function<BundleRef, Manifests> manifests, OperatorGroup group) {
        return releases.stream()
                .map(release -> of(release, manifests.apply(release.bundle()), group))
                .toList();
    }

    public String name() {
        return release.name();
    }

    /** The label that makes its objects components of their Operator. */
    public Map<String, String> componentLabels() {
        return Map.of(ComponentLabel.of(release.bundle().packageName(), csv.namespace()), "");
    }

    public List<BundleObject> crds() {
        return bundle.bundleObjects().stream().filter(BundleObject::isCrd).toList();
    }

    public List<BundleObject> otherObjects() {
        return bundle.bundleObjects().stream().filter(object -> !object.isCrd()).toList();
    }

    /** The Subscription to create, if the release is a dependency. */
    public Optional<KubeObject> subscription(Key plan) {
        return release.dependency()
                ? Optional.of(new KubeObject(DependencySubscription.render(release, plan)))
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

    /** A finding for each manifest that cannot be installed. */
    public List<Finding> unsupported() {
        return bundle.unsupported().stream()
                .map(
                        manifest -> RemovedApi.of(manifest.gvk()).isPresent()
                                ? UnservedApis.of(
                                        manifest,
                                        manifest.annotation(RemovedApi.FILE).orElse(""),
                                        name())
                                : Finding.about(
                                        Finding.Reason.UnsupportedResource,
                                        name() + " ships " + manifest.gvk() + " ",
                                        manifest.name(),
                                        ", and a bundle may not hold that kind; its author must remove it, or have the operator create it"))
                .toList();
    }
}
