package dev.jolm.manager.preview;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.kube.cache.Caches;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.bundle.BundleObjectInstaller;
import dev.jolm.manager.bundle.InstallDecision;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.group.TargetRbac;
import dev.jolm.manager.install.Rejection;
import dev.jolm.model.ApiType;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Operator;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.Defects;
import dev.jolm.planner.csv.Lineage;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.group.ConditionObjects;
import dev.jolm.planner.group.CopyRules;
import dev.jolm.planner.group.GroupRoles;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.PlannedRelease;
import dev.jolm.planner.preview.CrdChange;
import dev.jolm.planner.preview.Diffs;
import dev.jolm.planner.preview.ObjectChange;
import dev.jolm.planner.rbac.PermissionGrant;
import dev.jolm.planner.rbac.Rbac;
import dev.jolm.planner.render.BundleObject;
import dev.jolm.planner.render.ConversionWebhookRenderer;
import dev.jolm.planner.render.DeploymentOverrides;
import dev.jolm.planner.render.RenderConfig;
import dev.jolm.planner.render.RenderedBundle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what releases would do to the live objects. The API server makes each update as a dry run. */
final class ObjectChangeCollector {
    /** Generated kinds whose content the reconcilers keep up. The others are only created. */
    private static final List<ApiType> KEPT_UP = List.of(
            Types.SERVICE,
            Types.VALIDATING_WEBHOOKS,
            Types.MUTATING_WEBHOOKS,
            Types.API_SERVICE,
            OperatorCondition.TYPE);

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Caches caches;
    private final Kube kube;
    private final Writer writer;
    private final BundleObjectInstaller bundleObjects;
    private final List<CrdOutcome> decided;
    private final TargetRbac targetRbac;
    private final CopyRules copyRules;
    private final OperatorGroup group;
    private final JsonNode proxy;
    private final PreviewService.Viewer viewer;
    private final List<CrdChange> crds = new ArrayList<>();
    private final List<ObjectChange> objects = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    ObjectChangeCollector(
            OlmCaches olm,
            BuiltInCaches builtIn,
            Caches caches,
            Kube kube,
            Writer writer,
            BundleObjectInstaller bundleObjects,
            List<CrdOutcome> decided,
            TargetRbac targetRbac,
            CopyRules copyRules,
            OperatorGroup group,
            JsonNode proxy,
            PreviewService.Viewer viewer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.caches = caches;
        this.kube = kube;
        this.writer = writer;
        this.bundleObjects = bundleObjects;
        this.decided = decided;
        this.targetRbac = targetRbac;
        this.copyRules = copyRules;
        this.group = group;
        this.proxy = proxy;
        this.viewer = viewer;
    }

    List<CrdChange> crds() {
        return crds.stream().distinct().toList();
    }

    List<ObjectChange> objects() {
        return objects.stream().distinct().toList();
    }

    /**
     * Adds one package. What only a release on the way needs is listed as created and as deleted.
     *
     * @param releases in the order of their installing
     * @param config the Subscription's {@code spec.config}
     */
    void add(List<PlannedRelease> releases, JsonNode config, Optional<RunningRelease> running) {
        RenderConfig rendering = renderConfig(new DeploymentOverrides(config, proxy), running);
        Set<String> staying = add(releases.get(releases.size() - 1), rendering, running).stream()
                .map(Resource::describe)
                .collect(toSet());
        for (int i = releases.size() - 2; i >= 0; i--) {
            add(releases.get(i), rendering, running).stream()
                    .filter(passing -> !staying.contains(passing.describe())
                            && objects.contains(ObjectChange.of(ObjectChange.Action.Create, passing)))
                    .forEach(passing -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, passing)));
        }
        running.ifPresent(old -> remove(old, rendering, staying));
    }

    /** Adds the OperatorGroup's ClusterRoles, as they are once these CSVs have joined it. */
    void addGroup(List<ClusterServiceVersion> joining) {
        List<ClusterServiceVersion> members = Stream.concat(olm.originals(group.namespace()).stream(), joining.stream())
                .toList();
        GroupRoles.of(group, members).forEach(role -> writeGenerated(new KubeObject(role)));
    }

    /** Certificates are left blank. */
    private RenderConfig renderConfig(DeploymentOverrides overrides, Optional<RunningRelease> running) {
        List<KubeObject> webhooks = running.stream()
                .flatMap(old -> Stream.of(builtIn.validatingWebhooks, builtIn.mutatingWebhooks)
                        .flatMap(cache -> cache.all().stream())
                        .filter(live -> Lineage.owns(old.csv(), live)))
                .toList();
        return new RenderConfig(overrides, Map.of(), caches::find, webhooks);
    }

    /** Skips what a later release writes too. Returns the objects that go with the release. */
    private List<Resource> add(PlannedRelease planned, RenderConfig config, Optional<RunningRelease> running) {
        ClusterServiceVersion csv = planned.csv();
        Set<String> inherited = new HashSet<>(csv.annotations().keySet());
        running.ifPresent(old -> inherited.addAll(old.csv().annotations().keySet()));
        RenderedBundle bundle = planned.bundle().with(config);
        List<Resource> written = new ArrayList<>(Defects.of(csv).isPresent() ? bundle.bundleObjects() : bundle.all());
        List<PermissionGrant> grants = bundle.grants();
        written.removeIf(
                object -> object.annotation(PermissionGrant.DERIVED_FOR).isPresent()
                        && targetRbac.isHeldAnyway(csv, grants, object.namespace()));
        written.addAll(ConditionObjects.all(csv));
        for (Resource object : written) {
            if (object instanceof BundleObject bundleObject) {
                addBundleObject(bundleObject, csv);
            } else if (isNew(object)) {
                if (Types.DEPLOYMENT.matches(object.gvk())) {
                    write(object.json(), inherited);
                } else {
                    writeGenerated(object);
                }
            }
        }
        addConversions(csv);
        operatorAndSubscription(planned).filter(this::isNew).forEach(this::writeGenerated);
        List<KubeObject> copies = copies(csv);
        copies.forEach(copy -> objects.add(ObjectChange.of(ObjectChange.Action.Create, copy)));
        Set<String> outliving = bundle.apiRoles().stream()
                .map(role -> new KubeObject(role).describe())
                .collect(toSet());
        return Stream.concat(written.stream().filter(object -> !outliving.contains(object.describe())), copies.stream())
                .toList();
    }

    private static Stream<KubeObject> operatorAndSubscription(PlannedRelease planned) {
        return Stream.concat(
                planned.componentLabels().keySet().stream()
                        .flatMap(label -> ComponentLabel.operator(label).stream())
                        .map(name -> new KubeObject(Operator.TYPE.newObject("", name))),
                planned.subscription(new Key(planned.csv().namespace(), "")).stream());
    }

    /** One copy stands for those in every namespace, whose names the viewer may not know. */
    private List<KubeObject> copies(ClusterServiceVersion csv) {
        List<String> targets = CopyRules.targets(csv);
        Stream<String> candidates = !targets.contains(Targets.ALL)
                ? targets.stream()
                : copyRules.disabled()
                        ? copyRules.protectedNamespaces().stream().sorted()
                        : Stream.of(ObjectChange.EVERY_NAMESPACE);
        return candidates
                .filter(namespace -> copyRules.belongsIn(namespace, csv))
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
        InstallDecision decision = bundleObjects.foresee(bundleObject, csv);
        if (decision.live() == null) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, bundleObject));
        } else if (decision.writes()) {
            write(decision.desired(), Set.of());
        }
    }

    /** As the last step that writes it leaves it. One that is rejected, or comes after a rejection, is shown as shipped. */
    private void addCrd(BundleObject bundleObject, ClusterServiceVersion csv) {
        List<CrdOutcome> changes = decided.stream()
                .filter(change -> change.bundleObject().name().equals(bundleObject.name()))
                .toList();
        if (changes.isEmpty()
                || changes.stream().anyMatch(change -> !change.findings().isEmpty())) {
            writeCrd(bundleObject, Ownership.claim(bundleObject, Install.of(csv), null));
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
                .flatMap(name -> builtIn.crds.get(Key.cluster(name)).stream())
                .filter(live -> !Crd.of(live).hasWebhook())
                .forEach(live -> crds.add(CrdChange.converted(live)));
    }

    /** There are four ClusterRoles for each API, so RBAC that the caches show as current costs no request. */
    private void writeGenerated(Resource desired) {
        Optional<Resource> live = caches.find(desired.gvk(), desired.key());
        if (live.isEmpty()) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, desired));
            return;
        }
        boolean differs = Rbac.PERMISSION_FIELDS.stream()
                .anyMatch(field -> desired.json().has(field)
                        && !desired.json().get(field).equals(live.get().json().get(field)));
        Optional.ofNullable(live.get().json().findValue("caBundle"))
                .ifPresent(ca -> desired.json()
                        .findParents("caBundle")
                        .forEach(config -> ((ObjectNode) config).set("caBundle", ca)));
        if (differs || KEPT_UP.stream().anyMatch(type -> type.matches(desired.gvk()))) {
            write(desired.json(), Set.of());
        }
    }

    /** Discovery tells everyone a CRD's versions and fields, so only its diff is held back. */
    private void writeCrd(Resource crd, ObjectNode desired) {
        Optional<KubeObject> live = kube.get(Types.CRD, crd.key());
        if (live.isEmpty()) {
            crds.add(CrdChange.created(crd));
            return;
        }
        String diff = Diffs.between(live.get(), outcome(desired), Set.of());
        if (!diff.isEmpty()) {
            crds.add(CrdChange.updated(live.get(), crd, viewer.mayGet(Types.CRD, crd.key()) ? diff : ""));
        }
    }

    private void write(ObjectNode desired, Set<String> inherited) {
        var object = new KubeObject(desired);
        ApiType type = caches.apis()
                .find(object.gvk())
                .orElseThrow(() -> ApiException.conflict("the cluster no longer serves " + object.gvk()));
        Optional<KubeObject> live = kube.get(type, object.key());
        if (live.isEmpty()) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, object));
        } else if (!viewer.mayGet(type, object.key())) {
            objects.add(ObjectChange.withheld(object, "it may change; you may not read it"));
        } else {
            String diff = Diffs.between(live.get(), outcome(desired), inherited);
            if (!diff.isEmpty()) {
                objects.add(ObjectChange.updated(object, diff));
            }
        }
    }

    /** Where the server rejects the update, the object is recreated or preflight objects; either way it is as rendered. */
    private Resource outcome(ObjectNode desired) {
        desired.withObject("/metadata").remove("ownerReferences");
        try {
            return writer.foresee(desired);
        } catch (ApiException e) {
            if (Rejection.isTransient(e)) {
                throw e;
            }
            return new KubeObject(desired);
        }
    }

    private void remove(RunningRelease old, RenderConfig config, Set<String> staying) {
        old.objects().stream()
                .filter(object -> !staying.contains(object.describe()))
                .flatMap(object -> caches.find(object.gvk(), object.key()).stream())
                .filter(live -> Ownership.goesWith(live, old.csv().key()) && !bundleObjects.isEdited(live))
                .forEach(live -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, live)));
        Stream.concat(
                        Stream.concat(
                                        old.generated(group, config),
                                        targetRbac
                                                .existing(Labels.ownerKey(
                                                        old.csv().key()))
                                                .stream())
                                .filter(object ->
                                        caches.find(object.gvk(), object.key()).isPresent()),
                        copies(old.csv()).stream())
                .filter(object -> !staying.contains(object.describe()))
                .forEach(object -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, object)));
    }
}
