package dev.jolm.manager.v0.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.InstallPlanPhase;
import dev.jolm.api.v0.ObjectReference;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.StepStatus;
import dev.jolm.api.v0.Subscription;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.CsvPropertiesAnnotation;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.render.BundleManifestPreparer;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.BundleObjectKind;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.engine.upstream.UpstreamBundleConfigMap;
import dev.jolm.manager.testing.ManagerExtension;
import dev.jolm.manager.testing.Tenant;
import dev.jolm.manager.testing.TestBundle;
import dev.jolm.manager.testing.TestCatalog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** Writes what upstream OLM would have, under its field managers. The manager has to be stopped meanwhile. */
final class UpstreamInstall {
    /** Where no registry answers, so that only the unpack ConfigMaps can give a bundle. */
    private static final String REGISTRY = "example.invalid/";

    private final Tenant tenant;
    private final ObjectKey catalog;
    private int plans;

    UpstreamInstall(Tenant tenant) {
        this.tenant = tenant;
        this.catalog = new ObjectKey(tenant.namespace(), "catalog");
    }

    /** Installs a release, with an edit of its Deployment. */
    void install(TestBundle bundle, Consumer<ObjectNode> edit) {
        plan(InstallPlanPhase.Complete, true, bundle);
        RenderedBundle rendered = RenderedBundle.of(bundle.manifests(), tenant.namespace());
        ObjectNode source = Labels.managed(
                BundleManifestPreparer.placeCsv(bundle.manifests().csv(), tenant.namespace()));
        source.withObject("/metadata/annotations")
                .put(Labels.PROPERTIES, CsvPropertiesAnnotation.write(bundle.properties()))
                .put(Labels.OPERATOR_GROUP, "group")
                .put(Labels.OPERATOR_NAMESPACE, tenant.namespace())
                .put(Labels.TARGET_NAMESPACES, tenant.namespace());
        var csv = ClusterServiceVersion.of(
                create(ClusterServiceVersion.TYPE, "catalog", source).json());
        for (BundleObject bundleObject : rendered.bundleObjects()) {
            ObjectNode object = Labels.managed(bundleObject.json().deepCopy());
            // Upstream gives shipped roles no owner.
            if (bundleObject.generated() || bundleObject.bundleKind() == BundleObjectKind.SERVICE) {
                OwnerReference.plain(csv).addTo(object);
            }
            create(bundleObject.type(), "catalog", object);
        }
        ObjectNode deployment = RenderedBundle.of(
                        bundle.manifests(),
                        TargetNamespaceCalculator.forCsv(
                                csv,
                                OperatorGroup.of(
                                        tenant.get(OperatorGroup.TYPE, "group").json())),
                        RenderConfig.DEFAULT)
                .deployments()
                .get(0);
        edit.accept(deployment);
        create(BuiltInTypes.DEPLOYMENT, "olm", deployment);
        tenant.eventually(
                BuiltInTypes.DEPLOYMENT,
                bundle.packageName(),
                found -> assertThat(found.isTrue("Available")).isTrue());
        ManagerExtension.kube()
                .replaceStatus(
                        ClusterServiceVersion.TYPE, csv, Yaml.object("{phase: Succeeded, reason: InstallSucceeded}"));
        subscriptionStatus(bundle, "installedCSV: " + bundle.name());
    }

    /** One plan for all of these, owned by every Subscription of the namespace. */
    KubeObject plan(InstallPlanPhase phase, boolean approved, TestBundle... bundles) {
        ObjectNode plan = InstallPlan.TYPE.newObject(tenant.namespace(), "install-up" + ++plans);
        tenant.list(Subscription.TYPE)
                .forEach(subscription -> OwnerReference.plain(subscription).addTo(plan));
        plan.set(
                "spec",
                Json.tree(new InstallPlan.Spec(
                        Stream.of(bundles).map(TestBundle::name).toList(),
                        InstallPlan.MANUAL,
                        approved,
                        plans,
                        "",
                        "")));
        KubeObject made = tenant.apply(plan);
        ManagerExtension.kube()
                .replaceStatus(
                        InstallPlan.TYPE,
                        made,
                        Json.tree(new InstallPlan.Status(
                                phase.name(),
                                "",
                                List.of(catalog.name()),
                                Stream.of(bundles).map(this::step).toList(),
                                Stream.of(bundles).map(this::unpack).toList(),
                                List.of(),
                                null,
                                "")));
        for (TestBundle bundle : bundles) {
            subscriptionStatus(
                    bundle, "currentCSV: %s, installPlanRef: {name: %s}".formatted(bundle.name(), made.name()));
        }
        return made;
    }

    /** A catalog in which these releases have the images that upstream unpacked, and all others their manifests. */
    static Catalog catalog(List<TestBundle> unpacked, TestBundle... all) {
        Set<String> names = unpacked.stream().map(TestBundle::name).collect(toSet());
        return Catalog.of(TestCatalog.content(all).packages().values().stream()
                .map(offer -> {
                    Map<String, Bundle> bundles = new HashMap<>(offer.bundles());
                    bundles.replaceAll((name, bundle) -> names.contains(name)
                            ? new Bundle(
                                    name,
                                    bundle.packageName(),
                                    bundle.version(),
                                    REGISTRY + name,
                                    bundle.properties(),
                                    null,
                                    "",
                                    () -> Bundle.Details.NONE)
                            : bundle);
                    return new CatalogPackage(
                            offer.name(), "stable", offer.channels(), bundles, "", () -> CatalogPackage.Display.NONE);
                })
                .toList());
    }

    private InstallPlan.Step step(TestBundle bundle) {
        Gvk csv = ClusterServiceVersion.TYPE.gvk();
        return new InstallPlan.Step(
                bundle.name(),
                new InstallPlan.StepResource(
                        csv.group(),
                        csv.version(),
                        csv.kind(),
                        bundle.name(),
                        catalog.name(),
                        catalog.namespace(),
                        "{\"kind\":\"ConfigMap\"}"),
                StepStatus.Unknown.name(),
                null);
    }

    private InstallPlan.BundleLookup unpack(TestBundle bundle) {
        String image = REGISTRY + bundle.name();
        BundleManifests manifests = bundle.manifests();
        ObjectNode configMap = BuiltInTypes.CONFIG_MAP.newObject(
                tenant.namespace(), UpstreamBundleConfigMap.key(catalog, image).name());
        configMap.withObject("/metadata/annotations").put("olm.contentEncoding", "gzip+base64");
        ObjectNode files = configMap.putObject("binaryData");
        manifests.objects().forEach(object -> files.put(files.size() + ".yaml", encode(object)));
        tenant.apply(configMap);
        return new InstallPlan.BundleLookup(
                image,
                bundle.name(),
                manifests.csv().spec().replaces(),
                new ObjectReference("", "", catalog.namespace(), catalog.name(), "", "", ""),
                CsvPropertiesAnnotation.write(bundle.properties()),
                List.of());
    }

    private void subscriptionStatus(TestBundle bundle, String fields) {
        tenant.find(Subscription.TYPE, bundle.packageName())
                .ifPresent(subscription -> ManagerExtension.kube()
                        .replaceStatus(
                                Subscription.TYPE,
                                subscription,
                                subscription
                                        .json()
                                        .withObject("/status")
                                        .setAll(Yaml.object("{lastUpdated: '2026-01-01T00:00:00Z', " + fields + "}"))));
    }

    /** Upstream creates and updates, and never applies. */
    private KubeObject create(ApiType type, String fieldManager, ObjectNode object) {
        KubeObject made = ManagerExtension.kube().apply(type, object, fieldManager);
        JsonNode entry = made.metadata().withObject("/managedFields/0").put("operation", "Update");
        ObjectNode patch = Json.object();
        patch.withArray("/metadata/managedFields").add(entry);
        return ManagerExtension.kube().patch(type, made.key(), patch);
    }

    private static String encode(ObjectNode object) {
        var bytes = new ByteArrayOutputStream();
        try (var gzip = new GZIPOutputStream(bytes)) {
            gzip.write(object.toString().getBytes(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Base64.getEncoder().encodeToString(Base64.getEncoder().encode(bytes.toByteArray()));
    }
}
