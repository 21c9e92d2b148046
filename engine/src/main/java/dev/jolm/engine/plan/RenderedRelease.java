package dev.jolm.engine.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.upgrade.DuplicateSubscriptionPolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One release of an InstallPlan, rendered for its namespace and OperatorGroup.
 *
 * @param csv the CSV to create
 */
public record RenderedRelease(ResolvedRelease release, ClusterServiceVersion csv, RenderedBundle bundle) {

    public static RenderedRelease of(ResolvedRelease release, BundleManifests manifests, OperatorGroup group) {
        ClusterServiceVersion csv = ClusterServiceVersion.of(release.csv(manifests, group));
        return new RenderedRelease(
                release,
                csv,
                RenderedBundle.of(manifests, TargetNamespaceCalculator.forCsv(csv, group), RenderConfig.DEFAULT));
    }

    public static List<RenderedRelease> allOf(
            List<ResolvedRelease> releases, Function<BundleRef, BundleManifests> manifests, OperatorGroup group) {
        return releases.stream()
                .map(release -> of(release, manifests.apply(release.bundle()), group))
                .toList();
    }

    public String name() {
        return release.name();
    }

    /** The label that makes its objects components of their Operator. */
    public Map<String, String> componentLabels() {
        return Map.of(OperatorComponentLabel.of(release.bundle().packageName(), csv.namespace()), "");
    }

    public List<BundleObject> crds() {
        return bundle.bundleObjects().stream().filter(BundleObject::isCrd).toList();
    }

    public List<BundleObject> otherObjects() {
        return bundle.bundleObjects().stream().filter(object -> !object.isCrd()).toList();
    }

    /** The Subscription to create, if the release is a dependency. */
    public Optional<KubeObject> subscription(ObjectKey plan) {
        return release.dependency()
                ? Optional.of(new KubeObject(DependencySubscriptionRenderer.render(release, plan)))
                : Optional.empty();
    }

    /** The settings of the package's Subscription, if it is in the list. */
    public DeploymentSettings settings(List<Subscription> subscriptions) {
        return subscriptions.stream()
                .filter(subscription ->
                        subscription.spec().name().equals(release.bundle().packageName()))
                .filter(subscription -> DuplicateSubscriptionPolicy.successor(subscription, subscriptions)
                        .isEmpty())
                .map(DeploymentSettings::of)
                .findFirst()
                .orElse(DeploymentSettings.NONE);
    }

    /** The CSV to create. It starts with the patches that preflight checked, so it never rolls out without them. */
    public ClusterServiceVersion csvWithSettings(List<Subscription> subscriptions) {
        DeploymentSettings settings = settings(subscriptions);
        if (!settings.needsCheck()) {
            return csv;
        }
        ObjectNode object = csv.json().deepCopy();
        settings.annotations().forEach(object.withObject("/metadata/annotations")::put);
        return ClusterServiceVersion.of(object);
    }

    /** A finding for each manifest that cannot be installed. */
    public List<InstallPlanProblem> unsupported() {
        return bundle.unsupported().stream()
                .map(
                        manifest -> RemovedApi.of(manifest.gvk()).isPresent()
                                ? UnservedApiDiagnostics.of(
                                        manifest,
                                        manifest.annotation(RemovedApi.FILE).orElse(""),
                                        name())
                                : InstallPlanProblem.about(
                                        InstallPlanProblem.Reason.UnsupportedResource,
                                        name() + " ships " + manifest.gvk() + " ",
                                        manifest.name(),
                                        ", but a bundle may not contain that kind; its author must remove it, or have the operator create it"))
                .toList();
    }
}
