package dev.jolm.manager.v0.preview;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.csv.CsvReplacementRelations;
import dev.jolm.engine.csv.CsvValidator;
import dev.jolm.engine.csv.SharedField;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.group.OperatorConditionRenderer;
import dev.jolm.engine.group.OperatorGroupRoleRenderer;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.RenderedRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.engine.preview.CrdChangePreview;
import dev.jolm.engine.preview.ImageChangePreview;
import dev.jolm.engine.preview.ObjectChangePreview;
import dev.jolm.engine.preview.ObjectDiffFormatter;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.BundleObject;
import dev.jolm.engine.render.ConversionWebhookRenderer;
import dev.jolm.engine.render.DeploymentOverrides;
import dev.jolm.engine.render.DeploymentSettings;
import dev.jolm.engine.render.RenderConfig;
import dev.jolm.engine.render.RenderedBundle;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.cache.CacheRegistry;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.source.bundle.BundleStore;
import dev.jolm.manager.v0.bundle.BundleObjectApplyDecision;
import dev.jolm.manager.v0.bundle.BundleObjectInstaller;
import dev.jolm.manager.v0.crd.CrdWriteCheckResult;
import dev.jolm.manager.v0.group.TargetNamespaceRbacCalculator;
import dev.jolm.manager.v0.install.DeploymentSettingsChecker;
import dev.jolm.manager.v0.install.RejectedWriteExplanation;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the changes that releases would make to live objects. Updates are computed by server-side dry run. */
final class ObjectChangePreviewBuilder {
    /** Generated kinds whose content the reconcilers keep up to date. Other kinds are only created. */
    private static final List<ApiType> RECONCILED_TYPES = List.of(
            BuiltInTypes.SERVICE,
            BuiltInTypes.VALIDATING_WEBHOOKS,
            BuiltInTypes.MUTATING_WEBHOOKS,
            BuiltInTypes.API_SERVICE,
            OperatorCondition.TYPE);

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final CacheRegistry cacheRegistry;
    private final KubeClient kube;
    private final ObjectWriter writer;
    private final BundleStore store;
    private final BundleObjectInstaller bundleObjects;
    private final List<CrdWriteCheckResult> decided;
    private final TargetNamespaceRbacCalculator namespaceRbac;
    private final CopiedCsvPlacementPolicy csvRules;
    private final OperatorGroup group;
    private final JsonNode proxy;
    private final ImageRewrites clusterRewrites;
    private final PreviewService.Viewer viewer;
    private final List<CrdChangePreview> crds = new ArrayList<>();
    private final List<ObjectChangePreview> objects = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();
    private final Set<String> imagesBefore = new HashSet<>();
    private final Set<String> imagesOnTheWay = new HashSet<>();
    private final Set<String> imagesAfter = new HashSet<>();

    ObjectChangePreviewBuilder(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            CacheRegistry cacheRegistry,
            KubeClient kube,
            ObjectWriter writer,
            BundleStore store,
            BundleObjectInstaller bundleObjects,
            List<CrdWriteCheckResult> decided,
            TargetNamespaceRbacCalculator namespaceRbac,
            CopiedCsvPlacementPolicy csvRules,
            OperatorGroup group,
            JsonNode proxy,
            ImageRewrites clusterRewrites,
            PreviewService.Viewer viewer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.cacheRegistry = cacheRegistry;
        this.kube = kube;
        this.writer = writer;
        this.store = store;
        this.bundleObjects = bundleObjects;
        this.decided = decided;
        this.namespaceRbac = namespaceRbac;
        this.csvRules = csvRules;
        this.group = group;
        this.proxy = proxy;
        this.clusterRewrites = clusterRewrites;
        this.viewer = viewer;
    }

    List<CrdChangePreview> crds() {
        return crds.stream()
                .distinct()
                .map(new SharedCrdFinder(olm, group.namespace(), viewer)::withTenants)
                .toList();
    }

    List<ObjectChangePreview> objects() {
        return objects.stream().distinct().toList();
    }

    /** An image that only an intermediate release needs is listed as added. */
    ImageChangePreview images() {
        return new ImageChangePreview(
                // Printers cut the list, and the images that stay matter most.
                ImageChangePreview.between(imagesBefore, imagesOnTheWay).added().stream()
                        .sorted(comparing(image -> !imagesAfter.contains(image)))
                        .toList(),
                ImageChangePreview.between(imagesBefore, imagesAfter).removed());
    }

    /** Adds the changes that other settings make to the Deployments of a running release. */
    void addSettings(ClusterServiceVersion csv, DeploymentSettings settings) {
        RenderedBundle release = DeploymentSettingsChecker.release(csv, group);
        DeploymentOverrides overrides = overrides(settings, release);
        release.with(renderConfig(overrides, Optional.empty()))
                .deployments()
                .forEach(deployment -> write(deployment, csv.annotations().keySet()));
        addRunningImages(csv);
        imagesAfter.addAll(ImageChangePreview.images(csv, overrides.rewrites()));
        imagesOnTheWay.addAll(imagesAfter);
    }

    private void addRunningImages(ClusterServiceVersion csv) {
        imagesBefore.addAll(ImageChangePreview.images(
                csv,
                overrides(DeploymentSettings.inForceOn(csv), DeploymentSettingsChecker.release(csv, group))
                        .rewrites()));
    }

    /** Settings that do not fit a release are left out, because preflight reports them. */
    private DeploymentOverrides overrides(DeploymentSettings settings, RenderedBundle release) {
        boolean fits = CsvValidator.of(release.csv()).isEmpty()
                && settings.problemWith(release, proxy).isEmpty();
        return (fits ? settings : new DeploymentSettings(settings.config(), "", "")).overrides(proxy, clusterRewrites);
    }

    /**
     * Adds the changes for one package. An object that only an intermediate release needs is listed as both created and
     * deleted.
     *
     * @param releases in install order
     */
    void add(List<RenderedRelease> releases, DeploymentSettings settings, Optional<RunningRelease> running) {
        RenderedRelease last = releases.get(releases.size() - 1);
        RenderConfig rendering = renderConfig(overrides(settings, last.bundle()), running);
        running.ifPresent(old -> addRunningImages(old.csv()));
        imagesAfter.addAll(
                ImageChangePreview.images(last.csv(), rendering.overrides().rewrites()));
        Set<String> remaining =
                add(last, rendering, running).stream().map(Resource::describe).collect(toSet());
        for (int i = releases.size() - 2; i >= 0; i--) {
            add(
                            releases.get(i),
                            renderConfig(overrides(settings, releases.get(i).bundle()), running),
                            running)
                    .stream()
                    .filter(intermediate -> !remaining.contains(intermediate.describe())
                            && objects.contains(
                                    ObjectChangePreview.of(ObjectChangePreview.Action.Create, intermediate)))
                    .forEach(intermediate ->
                            objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Delete, intermediate)));
        }
        running.ifPresent(old -> remove(old, rendering, remaining));
    }

    /** Adds the OperatorGroup's ClusterRoles as they will be after these CSVs join it. */
    void addGroup(List<ClusterServiceVersion> joining) {
        List<ClusterServiceVersion> members = Stream.concat(olm.originals(group.namespace()).stream(), joining.stream())
                .toList();
        OperatorGroupRoleRenderer.of(group, members).forEach(role -> writeGenerated(new KubeObject(role)));
    }

    /** Certificates are left blank. */
    private RenderConfig renderConfig(DeploymentOverrides overrides, Optional<RunningRelease> running) {
        List<KubeObject> webhooks = running.stream()
                .flatMap(old -> Stream.of(builtIn.validatingWebhooks, builtIn.mutatingWebhooks)
                        .flatMap(cache -> cache.all().stream())
                        .filter(live -> CsvReplacementRelations.owns(old.csv(), live)))
                .toList();
        return new RenderConfig(overrides, Map.of(), cacheRegistry::find, webhooks);
    }

    /** Skips objects that a later release also writes. Returns the objects that are deleted with the release. */
    private List<Resource> add(RenderedRelease planned, RenderConfig config, Optional<RunningRelease> running) {
        ClusterServiceVersion csv = planned.csv();
        imagesOnTheWay.addAll(ImageChangePreview.images(csv, config.overrides().rewrites()));
        Set<String> inherited = new HashSet<>(csv.annotations().keySet());
        running.ifPresent(old -> inherited.addAll(old.csv().annotations().keySet()));
        RenderedBundle bundle = planned.bundle().with(config);
        List<Resource> written =
                new ArrayList<>(CsvValidator.of(csv).isPresent() ? bundle.bundleObjects() : bundle.all());
        List<CsvRoleWithBindings> grants = bundle.grants();
        written.removeIf(
                object -> object.annotation(CsvRoleWithBindings.DERIVED_FOR).isPresent()
                        && namespaceRbac.isAlreadyGranted(csv, grants, object.namespace()));
        written.addAll(OperatorConditionRenderer.all(csv));
        for (Resource object : written) {
            if (object instanceof BundleObject bundleObject) {
                addBundleObject(bundleObject, csv);
            } else if (isNew(object)) {
                if (BuiltInTypes.DEPLOYMENT.matches(object.gvk())) {
                    write(object.json(), inherited);
                } else {
                    writeGenerated(object);
                }
            }
        }
        addConversions(csv);
        operatorAndSubscription(planned).filter(this::isNew).forEach(this::writeGenerated);
        store.archiveOf(planned.release().bundle()).stream()
                .map(KubeObject::new)
                .forEach(this::writeGenerated);
        List<KubeObject> copies = copies(csv);
        copies.forEach(copy -> objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Create, copy)));
        Set<String> outliving = bundle.apiRoles().stream()
                .map(role -> new KubeObject(role).describe())
                .collect(toSet());
        return Stream.concat(written.stream().filter(object -> !outliving.contains(object.describe())), copies.stream())
                .toList();
    }

    private static Stream<KubeObject> operatorAndSubscription(RenderedRelease planned) {
        return Stream.concat(
                planned.componentLabels().keySet().stream()
                        .flatMap(label -> OperatorComponentLabel.operator(label).stream())
                        .map(name -> new KubeObject(Operator.TYPE.newObject("", name))),
                planned.subscription(new ObjectKey(planned.csv().namespace(), "")).stream());
    }

    /** For all namespaces, lists one placeholder copy, because the viewer may not be allowed to list namespaces. */
    private List<KubeObject> copies(ClusterServiceVersion csv) {
        List<String> targets = CopiedCsvPlacementPolicy.targets(csv);
        Stream<String> candidates = !targets.contains(TargetNamespaceCalculator.ALL)
                ? targets.stream()
                : csvRules.disabled()
                        ? csvRules.protectedNamespaces().stream().sorted()
                        : Stream.of(ObjectChangePreview.EVERY_NAMESPACE);
        return candidates
                .filter(namespace -> csvRules.belongsIn(namespace, csv))
                .map(namespace -> new KubeObject(ClusterServiceVersion.TYPE.newObject(namespace, csv.name())))
                .toList();
    }

    private boolean isNew(Resource object) {
        return seen.add(object.describe());
    }

    private void addBundleObject(BundleObject bundleObject, ClusterServiceVersion csv) {
        if (!bundleObjects.isServed(bundleObject) || !isNew(bundleObject)) {
            return;
        }
        if (bundleObject.isCrd()) {
            addCrd(bundleObject, csv);
            return;
        }
        BundleObjectApplyDecision decision = bundleObjects.decideInstall(bundleObject, csv);
        if (decision.live() == null) {
            objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Create, bundleObject));
        } else if (decision.writes()) {
            write(decision.desired(), Set.of());
        }
    }

    /**
     * Shows the CRD as the last step leaves it. A CRD that is rejected, or comes after a rejection, is shown as
     * shipped.
     */
    private void addCrd(BundleObject bundleObject, ClusterServiceVersion csv) {
        List<CrdWriteCheckResult> changes = decided.stream()
                .filter(change -> change.bundleObject().name().equals(bundleObject.name()))
                .toList();
        if (changes.isEmpty()
                || changes.stream().anyMatch(change -> !change.findings().isEmpty())) {
            writeCrd(bundleObject, SharedOwnershipMetadata.claim(bundleObject, OwningRelease.of(csv), null));
            return;
        }
        changes.stream()
                .flatMap(change -> change.write().map(write -> write.outcome(change.live())).stream())
                .reduce((earlier, later) -> later)
                .ifPresent(crd -> writeCrd(crd, crd.json().deepCopy().without("status")));
    }

    private void addConversions(ClusterServiceVersion csv) {
        ConversionWebhookRenderer.crds(csv).stream()
                .filter(name -> crds.stream().noneMatch(listed -> listed.name().equals(name)))
                .flatMap(name -> builtIn.crds.get(ObjectKey.cluster(name)).stream())
                .filter(live -> !Crd.of(live).hasWebhook())
                .forEach(live -> crds.add(CrdChangePreview.converted(live)));
    }

    /**
     * Sends no request for RBAC objects that are up to date in the cache, because there are four ClusterRoles for each
     * API.
     */
    private void writeGenerated(Resource desired) {
        Optional<Resource> live = cacheRegistry.find(desired.gvk(), desired.key());
        if (live.isEmpty()) {
            objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Create, desired));
            return;
        }
        boolean differs = RbacObjectHelpers.PERMISSION_FIELDS.stream()
                .anyMatch(field -> desired.json().has(field)
                        && !desired.json().get(field).equals(live.get().json().get(field)));
        Optional.ofNullable(live.get().json().findValue("caBundle"))
                .ifPresent(ca -> desired.json()
                        .findParents("caBundle")
                        .forEach(config -> ((ObjectNode) config).set("caBundle", ca)));
        if (differs || RECONCILED_TYPES.stream().anyMatch(type -> type.matches(desired.gvk()))) {
            write(desired.json(), Set.of());
        }
    }

    /** Discovery shows a CRD's versions and fields to everyone, so only the diff requires permission. */
    private void writeCrd(Resource crd, ObjectNode desired) {
        Optional<KubeObject> live = kube.get(BuiltInTypes.CRD, crd.key());
        if (live.isEmpty()) {
            crds.add(CrdChangePreview.created(crd));
            return;
        }
        String diff = ObjectDiffFormatter.between(live.get(), outcome(desired), Set.of());
        if (!diff.isEmpty()) {
            crds.add(CrdChangePreview.updated(live.get(), crd, viewer.mayGet(BuiltInTypes.CRD, crd.key()) ? diff : ""));
        }
    }

    private void write(ObjectNode desired, Set<String> inherited) {
        var object = new KubeObject(desired);
        ApiType type = cacheRegistry
                .apis()
                .find(object.gvk())
                .orElseThrow(() -> ApiException.conflict("the cluster no longer serves " + object.gvk()));
        Optional<KubeObject> live = kube.get(type, object.key());
        if (live.isEmpty()) {
            objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Create, object));
        } else if (!viewer.mayGet(type, object.key())) {
            objects.add(
                    ObjectChangePreview.withheld(object, "it may change, but you do not have permission to read it"));
        } else {
            SharedField.of(desired, live).ifPresent(field -> field.mergeInto(desired));
            String diff = ObjectDiffFormatter.between(live.get(), outcome(desired), inherited);
            if (!diff.isEmpty()) {
                objects.add(ObjectChangePreview.updated(object, diff));
            }
        }
    }

    /**
     * If the API server rejects the update, returns the rendered object: it is either recreated, or preflight reports
     * the rejection.
     */
    private Resource outcome(ObjectNode desired) {
        desired.withObject("/metadata").remove("ownerReferences");
        try {
            return writer.previewApply(desired);
        } catch (ApiException e) {
            if (RejectedWriteExplanation.isTransient(e)) {
                throw e;
            }
            return new KubeObject(desired);
        }
    }

    private void remove(RunningRelease old, RenderConfig config, Set<String> remaining) {
        old.objects().stream()
                .filter(object -> !remaining.contains(object.describe()))
                .flatMap(object -> cacheRegistry.find(object.gvk(), object.key()).stream())
                .filter(live ->
                        SharedOwnershipMetadata.isDeletedWith(live, old.csv().key()) && !bundleObjects.isEdited(live))
                .forEach(live -> objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Delete, live)));
        Stream.concat(
                        Stream.concat(
                                        old.generated(group, config),
                                        namespaceRbac
                                                .existing(Labels.ownerKey(
                                                        old.csv().key()))
                                                .stream())
                                .filter(object -> cacheRegistry
                                        .find(object.gvk(), object.key())
                                        .isPresent()),
                        copies(old.csv()).stream())
                .filter(object -> !remaining.contains(object.describe()))
                .forEach(object -> objects.add(ObjectChangePreview.of(ObjectChangePreview.Action.Delete, object)));
    }
}
