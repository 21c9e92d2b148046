package dev.jolm.engine.render;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.ProvidedApiRoleRenderer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/**
 * Every object that installing a bundle creates. InstallPlans, the CSV reconciler, preflight and previews all use this
 * class. Each part is rendered lazily. All parts except {@link #bundleObjects} assume that the CSV is valid.
 */
public final class RenderedBundle {
    private final ClusterServiceVersion csv;
    private final List<KubeObject> shipped;
    private final InstallTarget target;
    private final RenderConfig config;
    private final AtomicReference<List<BundleObject>> bundleObjects;

    private RenderedBundle(
            ClusterServiceVersion csv,
            List<KubeObject> shipped,
            InstallTarget target,
            RenderConfig config,
            AtomicReference<List<BundleObject>> bundleObjects) {
        this.csv = csv;
        this.shipped = shipped;
        this.target = target;
        this.config = config;
        this.bundleObjects = bundleObjects;
    }

    /** Only the name and the spec of the bundle's CSV are read. */
    public static RenderedBundle of(BundleManifests bundle, InstallTarget target, RenderConfig config) {
        ClusterServiceVersion manifest = bundle.csv();
        ObjectNode placed = ClusterServiceVersion.TYPE
                .newObject(target.namespace(), manifest.name())
                .set("spec", manifest.json().get("spec"));
        return new RenderedBundle(
                new ClusterServiceVersion(placed, manifest.spec(), manifest.status()),
                bundle.others(),
                target,
                config,
                new AtomicReference<>());
    }

    /** For an operator that watches its own namespace, and whose objects belong to a CSV that does not exist yet. */
    public static RenderedBundle of(BundleManifests bundle, String namespace) {
        var target =
                new InstallTarget(namespace, List.of(namespace), null, OwnerReference.plain(bundle.csv()), Map.of());
        return of(bundle, target, RenderConfig.DEFAULT);
    }

    /** The same bundle and target with another config. {@link #bundleObjects} do not depend on it and are reused. */
    public RenderedBundle with(RenderConfig other) {
        return new RenderedBundle(csv, shipped, target, other, bundleObjects);
    }

    /** The bundle's CSV, with only its name and namespace as metadata. */
    public ClusterServiceVersion csv() {
        return csv;
    }

    public List<Resource> all() {
        return Stream.<Resource>concat(
                        bundleObjects().stream(),
                        Stream.of(
                                        deployments(),
                                        servers().stream()
                                                .flatMap(server -> server.all().stream())
                                                .toList(),
                                        watchNamespaceRbac(),
                                        apiRoles())
                                .flatMap(List::stream)
                                .map(KubeObject::new))
                .toList();
    }

    /**
     * The shipped manifests and the RBAC for the CSV's permissions, in apply order. CRDs come first, and the RBAC that
     * lets the operator start comes last.
     */
    public List<BundleObject> bundleObjects() {
        return requireNonNull(bundleObjects.updateAndGet(known -> known == null ? renderBundleObjects() : known));
    }

    /** Manifests that are instances of the operator's own APIs. They are deliberately not installed. */
    public List<KubeObject> samples() {
        return notInstalled().filter(this::isSample).toList();
    }

    /** Manifests of a kind that cannot be installed. */
    public List<KubeObject> unsupported() {
        return notInstalled().filter(manifest -> !isSample(manifest)).toList();
    }

    /** @throws InputException if a patch does not fit */
    public List<ObjectNode> deployments() {
        config.overrides()
                .patches()
                .requireTargets(csv.spec().deployments().stream()
                        .map(entry -> new KubeObject(DeploymentRenderer.metadata(entry, target)))
                        .toList());
        return csv.spec().deployments().stream().map(this::deployment).toList();
    }

    public ObjectNode deployment(CsvSpec.Deployment entry) {
        return DeploymentRenderer.render(
                csv.name(),
                entry,
                target,
                server(entry).map(WebhookDeploymentObjectRenderer::mounts),
                config.overrides());
    }

    /** The objects of each Deployment that serves webhooks or APIServices. */
    public List<WebhookDeploymentObjectRenderer> servers() {
        return WebhookDeployment.of(csv).stream()
                .map(server -> new WebhookDeploymentObjectRenderer(server, target, config))
                .toList();
    }

    public Optional<WebhookDeploymentObjectRenderer> server(CsvSpec.Deployment entry) {
        return servers().stream()
                .filter(objects -> objects.server().deployment().name().equals(entry.name()))
                .findFirst();
    }

    /** The Roles for the CSV's {@code permissions}, which are copied to each watched namespace. */
    public List<CsvRoleWithBindings> grants() {
        return CsvRoleWithBindings.of(
                csv,
                ofKind(BundleObjectKind.ROLE)
                        .filter(role -> CsvRoleWithBindings.isPermissionsRole(role, csv))
                        .toList(),
                ofKind(BundleObjectKind.ROLE_BINDING).toList());
    }

    /** The ClusterRoles that give users access to the operator's APIs. They are owned by the CRDs and APIServices. */
    public List<ObjectNode> apiRoles() {
        Map<String, Map<ProvidedApiRoleRenderer.Api, Resource>> byStem = new TreeMap<>();
        for (ProvidedApiRoleRenderer.Api api : ProvidedApiRoleRenderer.apis(csv)) {
            Resource definition = config.existing(api.definedBy(), ObjectKey.cluster(api.definition()))
                    .orElseGet(() -> new KubeObject(api.definedBy().newObject("", api.definition())));
            byStem.computeIfAbsent(api.stem(), stem -> new LinkedHashMap<>()).put(api, definition);
        }
        return byStem.entrySet().stream()
                .flatMap(stem -> ProvidedApiRoleRenderer.of(stem.getKey(), stem.getValue()).stream())
                .toList();
    }

    private List<ObjectNode> watchNamespaceRbac() {
        List<CsvRoleWithBindings> grants = grants();
        return target.watchNamespaces().stream()
                .filter(namespace -> !namespace.equals(target.namespace()))
                .flatMap(namespace -> grants.stream().flatMap(grant -> grant.in(namespace, config.existing()).stream()))
                .toList();
    }

    private List<BundleObject> renderBundleObjects() {
        Map<String, BundleObject> objects = new LinkedHashMap<>();
        shipped.forEach(manifest -> BundleObjectKind.of(manifest.gvk())
                .map(kind -> BundleManifestPreparer.place(manifest, kind, csv))
                .ifPresent(object -> objects.put(object.describe(), object)));
        for (ObjectNode rbac : PermissionRenderer.render(csv, target)) {
            var object = new BundleObject(
                    rbac, BundleObjectKind.of(new KubeObject(rbac).gvk()).orElseThrow(), true);
            objects.putIfAbsent(object.describe(), object);
        }
        return objects.values().stream()
                .sorted(comparing((BundleObject object) ->
                                object.generated() && object.bundleKind().isRbac())
                        .thenComparing(BundleObject::bundleKind))
                .toList();
    }

    private Stream<BundleObject> ofKind(BundleObjectKind kind) {
        return bundleObjects().stream().filter(object -> object.bundleKind() == kind);
    }

    private Stream<KubeObject> notInstalled() {
        return shipped.stream()
                .filter(manifest -> BundleObjectKind.of(manifest.gvk()).isEmpty());
    }

    private boolean isSample(KubeObject manifest) {
        return RemovedApi.of(manifest.gvk()).isEmpty() && BundleManifestPreparer.isSample(manifest, csv);
    }
}
