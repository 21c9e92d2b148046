package dev.jolm.manager.v0.preview;

import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.group.OperatorConditionRenderer;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.permission.EffectivePermissions;
import dev.jolm.engine.permission.ExistingRoleLookup;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.render.WebhookDeploymentObjectRenderer;
import dev.jolm.manager.source.bundle.BundleUnavailableException;
import dev.jolm.manager.source.bundle.NonBlockingBundleReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An installed release and the objects of its bundle.
 *
 * @param bundleAvailable false if the bundle could not be pulled, so that only the CSV is known
 */
record RunningRelease(ClusterServiceVersion csv, List<BundleObject> bundleObjects, boolean bundleAvailable) {
    static RunningRelease of(ClusterServiceVersion csv, NonBlockingBundleReader bundles) {
        Optional<BundleManifests> manifests;
        try {
            manifests = BundleRef.of(csv).map(bundles::read);
        } catch (BundleUnavailableException gone) {
            manifests = Optional.empty();
        }
        BundleManifests known = manifests.orElseGet(() -> BundleManifests.of(List.of(csv.json()), csv.name()));
        return new RunningRelease(
                csv, RenderedBundle.of(known, csv.namespace()).bundleObjects(), manifests.isPresent());
    }

    List<Resource> objects() {
        return Stream.<Resource>concat(
                        bundleObjects.stream().filter(object -> !object.isCrd()),
                        csv.spec().deployments().stream()
                                .map(entry -> new KubeObject(
                                        BuiltInTypes.DEPLOYMENT.newObject(csv.namespace(), entry.name()))))
                .toList();
    }

    /** The OperatorCondition, and the objects for webhooks and APIServices. Some may not exist. */
    Stream<KubeObject> generated(OperatorGroup group, RenderConfig config) {
        List<WebhookDeploymentObjectRenderer> servers = CsvValidator.of(csv).isPresent()
                ? List.of()
                : RenderedBundle.of(
                                new BundleManifests(csv, List.of()),
                                TargetNamespaceCalculator.forCsv(csv, group),
                                config)
                        .servers();
        return Stream.concat(
                OperatorConditionRenderer.all(csv).stream(),
                servers.stream().flatMap(server -> server.all().stream()).map(KubeObject::new));
    }

    EffectivePermissions permissions(OperatorGroup group, ExistingRoleLookup roles) {
        return EffectivePermissions.of(
                csv,
                bundleObjects.stream().filter(object -> !object.generated()).toList(),
                group,
                roles);
    }
}
