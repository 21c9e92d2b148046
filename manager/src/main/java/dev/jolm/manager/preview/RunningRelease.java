package dev.jolm.manager.preview;

import dev.jolm.catalog.Manifests;
import dev.jolm.manager.bundle.BundleStore;
import dev.jolm.manager.bundle.BundleUnavailable;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.group.ConditionObjects;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.permission.EffectivePermissions;
import dev.jolm.planner.permission.ExistingRoles;
import dev.jolm.planner.plan.BundleRef;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.render.RenderedBundle;
import dev.jolm.planner.render.WebhookServerObjects;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An installed release, with the objects that its bundle gave it.
 *
 * @param whole false if its bundle could not be pulled, so that only its CSV is known
 */
record RunningRelease(ClusterServiceVersion csv, List<BundleObject> bundleObjects, boolean whole) {
    static RunningRelease of(ClusterServiceVersion csv, BundleStore store) {
        Optional<Manifests> manifests;
        try {
            manifests = BundleRef.of(csv).map(store::read);
        } catch (BundleUnavailable gone) {
            manifests = Optional.empty();
        }
        Manifests known = manifests.orElseGet(() -> Manifests.of(List.of(csv.json()), csv.name()));
        return new RunningRelease(
                csv, RenderedBundle.of(known, csv.namespace()).bundleObjects(), manifests.isPresent());
    }

    List<Resource> objects() {
        return Stream.<Resource>concat(
                        bundleObjects.stream().filter(object -> !object.isCrd()),
                        csv.spec().deployments().stream()
                                .map(entry ->
                                        new KubeObject(Types.DEPLOYMENT.newObject(csv.namespace(), entry.name()))))
                .toList();
    }

    /** Its OperatorCondition, and the objects for its webhooks and APIServices. Some may not exist. */
    Stream<KubeObject> generated(OperatorGroup group, RenderConfig config) {
        List<WebhookServerObjects> servers = Defects.of(csv).isPresent()
                ? List.of()
                : RenderedBundle.of(new Manifests(csv, List.of()), Targets.forCsv(csv, group), config)
                        .servers();
        return Stream.concat(
                ConditionObjects.all(csv).stream(),
                servers.stream().flatMap(server -> server.all().stream()).map(KubeObject::new));
    }

    EffectivePermissions permissions(OperatorGroup group, ExistingRoles roles) {
        return EffectivePermissions.of(
                csv,
                bundleObjects.stream().filter(object -> !object.generated()).toList(),
                group,
                roles);
    }
}
