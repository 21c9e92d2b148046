package dev.jolm.planner.plan;

import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallPlan;
import dev.jolm.model.api.StepStatus;
import dev.jolm.model.api.Subscription;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.RenderedBundle;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;

/** A plan's releases as {@code status.plan}, and back. A CSV's step holds its release; the others name the bundle's digest. */
public final class Steps {

    private static final String BUNDLE = "Bundle";

    /** Reconcilers ask for a plan's releases at each turn. An entry goes with the plan that holds its text. */
    private static final Map<String, Optional<Release>> PARSED = Collections.synchronizedMap(new WeakHashMap<>());

    private Steps() {}

    /** The steps of one release, none of them run. */
    public static List<InstallPlan.Step> of(Release release, RenderedBundle bundle) {
        String pointer = Json.object()
                .put("kind", BUNDLE)
                .put("digest", release.bundle().digest())
                .toString();
        List<InstallPlan.Step> steps = new ArrayList<>();
        bundle.bundleObjects().stream()
                .filter(BundleObject::isCrd)
                .forEach(bundleObject -> steps.add(step(release, bundleObject.gvk(), bundleObject.name(), pointer)));
        if (release.dependency()) {
            steps.add(step(release, Subscription.TYPE.gvk(), DependencySubscription.name(release), ""));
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

    /** Dependencies first. None for a plan that jolm did not make. */
    public static List<Release> releases(InstallPlan.Status status) {
        try {
            return status.plan().stream()
                    .map(InstallPlan.Step::resource)
                    .filter(resource -> resource.kind().equals(ClusterServiceVersion.TYPE.kind()))
                    .flatMap(resource -> PARSED.computeIfAbsent(resource.manifest(), Steps::release).stream())
                    .toList();
        } catch (InputException foreign) {
            return List.of();
        }
    }

    private static Optional<Release> release(String manifest) {
        return Optional.of(Json.parse(manifest).path("release"))
                .filter(release -> release.path("bundle").isObject())
                .map(release -> Json.bind(release, Release.class, "manifest"));
    }

    public static boolean isFor(InstallPlan.Step step, Release release, Resource object) {
        return step.resolving().equals(release.name())
                && step.resource().name().equals(object.name())
                && step.resource().kind().equals(stepKind(object.gvk()));
    }

    private static InstallPlan.Step step(Release release, Gvk gvk, String name, String manifest) {
        Key catalog = release.bundle().catalogKey();
        return new InstallPlan.Step(
                release.name(),
                new InstallPlan.StepResource(
                        gvk.group(), gvk.version(), stepKind(gvk), name, catalog.name(), catalog.namespace(), manifest),
                StepStatus.Unknown.name(),
                null);
    }

    private static String stepKind(Gvk gvk) {
        return Types.SECRET.matches(gvk) ? "BundleSecret" : gvk.kind();
    }
}
