package dev.jolm.manager.v0.subscription;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.Subscription;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanStepConverter;
import dev.jolm.engine.plan.ResolvedRelease;
import dev.jolm.engine.render.RenderedBundle;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Builds the InstallPlan for the releases of a group of Subscriptions. */
final class InstallPlanBuilder {
    private static final int NAME_HASH_LENGTH = 5;

    private InstallPlanBuilder() {}

    /**
     * The name is derived from the content, so retrying a create whose response was lost cannot create a second plan.
     */
    static String name(List<Subscription> members, List<ResolvedRelease> releases, long generation) {
        String identity = generation + " " + members.stream().map(Resource::uid).toList() + " " + Json.tree(releases);
        return "install-" + Hashes.sha256(identity).substring(0, NAME_HASH_LENGTH);
    }

    static ObjectNode plan(ManualApprovalDecision approval, List<ResolvedRelease> releases, long generation) {
        List<Subscription> members = approval.subscriptions();
        ObjectNode plan = InstallPlan.TYPE.newObject(members.get(0).namespace(), name(members, releases, generation));
        members.forEach(member -> OwnerReference.plain(member).addTo(plan));
        releases.forEach(release -> plan.withObject("/metadata/labels")
                .put(
                        OperatorComponentLabel.of(
                                release.bundle().packageName(), members.get(0).namespace()),
                        ""));
        // kubectl shows only the first name, so dependencies come last.
        List<String> names = releases.stream()
                .sorted(comparing(ResolvedRelease::dependency))
                .map(ResolvedRelease::name)
                .toList();
        approval.annotate(plan);
        boolean manual = approval.isManual();
        return plan.set(
                "spec",
                Json.tree(new InstallPlan.Spec(
                        names, manual ? InstallPlan.MANUAL : InstallPlan.AUTOMATIC, !manual, generation, "", "")));
    }

    static InstallPlan.Status status(
            InstallPlan plan,
            List<ResolvedRelease> releases,
            Function<BundleRef, BundleManifests> manifests,
            Function<ObjectKey, Optional<CatalogSource>> sources) {
        List<InstallPlan.Step> steps = releases.stream()
                .flatMap(release ->
                        InstallPlanStepConverter.of(
                                release, RenderedBundle.of(manifests.apply(release.bundle()), plan.namespace()))
                                .stream())
                .toList();
        List<InstallPlan.BundleLookup> lookups = releases.stream()
                .filter(release -> !release.bundle().image().isEmpty())
                .flatMap(release -> sources
                        .apply(release.bundle().catalogKey())
                        .map(source -> new InstallPlan.BundleLookup(
                                release.bundle().image(),
                                release.name(),
                                release.replaces(),
                                ObjectReference.to(source),
                                release.properties(),
                                List.of()))
                        .stream())
                .toList();
        List<String> catalogs = releases.stream()
                .map(release -> release.bundle().catalogKey().name())
                .distinct()
                .toList();
        return new InstallPlan.Status(
                plan.spec().approved() ? InstallPlanPhase.Installing.name() : InstallPlanPhase.RequiresApproval.name(),
                "",
                catalogs,
                steps,
                lookups,
                List.of(),
                null,
                "");
    }
}
