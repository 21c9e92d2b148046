package dev.jolm.engine.plan;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.RenderedBundle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/**
 * Converts an InstallPlan's releases to and from {@code status.plan}. A CSV's step contains its release, and the other
 * steps refer to the bundle by digest.
 */
public final class InstallPlanStepConverter {

    private static final String BUNDLE = "Bundle";

    /**
     * Cached because every reconcile reads the releases. An entry is evicted with the InstallPlan that holds its key.
     */
    private static final Map<String, Optional<ResolvedRelease>> PARSED =
            Collections.synchronizedMap(new WeakHashMap<>());

    private InstallPlanStepConverter() {}

    /** The initial steps for one release. */
    public static List<InstallPlan.Step> of(ResolvedRelease release, RenderedBundle bundle) {
        String pointer = Json.object()
                .put("kind", BUNDLE)
                .put("digest", release.bundle().digest())
                .toString();
        List<InstallPlan.Step> steps = new ArrayList<>();
        bundle.bundleObjects().stream()
                .filter(BundleObject::isCrd)
                .forEach(bundleObject -> steps.add(step(release, bundleObject.gvk(), bundleObject.name(), pointer)));
        if (release.dependency()) {
            steps.add(step(release, Subscription.TYPE.gvk(), DependencySubscriptionRenderer.name(release), ""));
        }
        steps.add(step(
                release,
                ClusterServiceVersion.TYPE.gvk(),
                release.name(),
                Json.object()
                        .put("kind", BUNDLE)
                        .set("release", Json.tree(release))
                        .toString()));
        bundle.bundleObjects().stream()
                .filter(bundleObject -> !bundleObject.isCrd())
                .forEach(bundleObject -> steps.add(step(release, bundleObject.gvk(), bundleObject.name(), pointer)));

        return steps;
    }

    /** Dependencies first. Empty for an InstallPlan that jolm did not create. */
    public static List<ResolvedRelease> releases(InstallPlan.Status status) {
        try {
            return status.plan().stream()
                    .map(InstallPlan.Step::resource)
                    .filter(resource -> resource.kind().equals(ClusterServiceVersion.TYPE.kind()))
                    .flatMap(resource ->
                            PARSED.computeIfAbsent(resource.manifest(), InstallPlanStepConverter::release).stream())
                    .toList();
        } catch (InputException foreign) {
            return List.of();
        }
    }

    /** Whether neither jolm nor upstream OLM created it. */
    public static boolean isHandMade(InstallPlan plan) {
        return releases(plan.status()).isEmpty()
                && plan.owners().stream().noneMatch(owner -> owner.kind().equals(Subscription.TYPE.kind()));
    }

    private static Optional<ResolvedRelease> release(String manifest) {
        return Optional.of(Json.parse(manifest).path("release"))
                .filter(release -> release.path("bundle").isObject())
                .map(release -> Json.bind(release, ResolvedRelease.class, "manifest"));
    }

    public static boolean isFor(InstallPlan.Step step, ResolvedRelease release, Resource object) {
        return step.resolving().equals(release.name())
                && step.resource().name().equals(object.name())
                && step.resource().kind().equals(stepKind(object.gvk()));
    }

    private static InstallPlan.Step step(ResolvedRelease release, Gvk gvk, String name, String manifest) {
        ObjectKey catalog = release.bundle().catalogKey();
        return new InstallPlan.Step(
                release.name(),
                new InstallPlan.StepResource(
                        gvk.group(), gvk.version(), stepKind(gvk), name, catalog.name(), catalog.namespace(), manifest),
                StepStatus.Unknown.name(),
                null);
    }

    private static String stepKind(Gvk gvk) {
        return BuiltInTypes.SECRET.matches(gvk) ? "BundleSecret" : gvk.kind();
    }
}
