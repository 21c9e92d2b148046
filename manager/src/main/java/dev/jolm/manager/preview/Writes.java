package dev.jolm.manager.preview;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.bundle.BundleObjects;
import dev.jolm.manager.bundle.Placement;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.crd.CrdOutcome;
import dev.jolm.manager.plan.Planned;
import dev.jolm.model.ApiType;
import dev.jolm.model.Crd;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorCondition;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.deployment.Overrides;
import dev.jolm.planner.plan.Install;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.preview.CrdChange;
import dev.jolm.planner.preview.Diffs;
import dev.jolm.planner.preview.ObjectChange;
import dev.jolm.planner.webhook.Conversions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what releases would do to the live objects. The API server makes each update as a dry run. */
final class Writes {
    private static final List<String> RBAC_FIELDS = List.of("rules", "aggregationRule", "roleRef", "subjects");
    private static final List<ApiType> RBAC =
            List.of(Types.ROLE, Types.ROLE_BINDING, Types.CLUSTER_ROLE, Types.CLUSTER_ROLE_BINDING);

    /** Generated kinds whose content the reconcilers keep up. The others are only created. */
    private static final List<ApiType> KEPT_UP = List.of(
            Types.SERVICE,
            Types.VALIDATING_WEBHOOKS,
            Types.MUTATING_WEBHOOKS,
            Types.API_SERVICE,
            OperatorCondition.TYPE);

    private final Cluster cluster;
    private final BundleObjects bundleObjects;
    private final List<CrdOutcome> decided;
    private final GeneratedObjects generated;
    private final OperatorGroup group;
    private final JsonNode proxy;
    private final Viewer viewer;
    private final List<CrdChange> crds = new ArrayList<>();
    private final List<ObjectChange> objects = new ArrayList<>();
    private final Set<String> seen = new HashSet<>();

    Writes(
            Cluster cluster,
            BundleObjects bundleObjects,
            List<CrdOutcome> decided,
            GeneratedObjects generated,
            OperatorGroup group,
            JsonNode proxy,
            Viewer viewer) {
        this.cluster = cluster;
        this.bundleObjects = bundleObjects;
        this.decided = decided;
        this.generated = generated;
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
    void add(List<Planned> releases, JsonNode config, Optional<Running> running) {
        var overrides = new Overrides(config, proxy);
        Set<String> staying = add(releases.get(releases.size() - 1), overrides, running).stream()
                .map(Resource::describe)
                .collect(toSet());
        for (int i = releases.size() - 2; i >= 0; i--) {
            add(releases.get(i), overrides, running).stream()
                    .filter(passing -> !staying.contains(passing.describe())
                            && objects.contains(ObjectChange.of(ObjectChange.Action.Create, passing)))
                    .forEach(passing -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, passing)));
        }
        running.ifPresent(old -> remove(old, staying));
    }

    void addGroup(List<ClusterServiceVersion> joining) {
        generated.ofGroup(group, joining).forEach(this::writeGenerated);
    }

    /** Skips what a later release writes too. Returns the objects that go with the release. */
    private List<Resource> add(Planned planned, Overrides overrides, Optional<Running> running) {
        Set<String> inherited = new HashSet<>(planned.csv().annotations().keySet());
        running.ifPresent(old -> inherited.addAll(old.csv().annotations().keySet()));
        planned.bundle().parts().stream()
                .filter(part -> part.isCrd() && bundleObjects.isServed(part) && isNew(part))
                .forEach(crd -> addCrd(crd, planned.csv()));
        List<Placement> placements = planned.bundle().parts().stream()
                .filter(part -> !part.isCrd() && bundleObjects.isServed(part))
                .map(part -> bundleObjects.foresee(part, planned.csv()))
                .toList();
        placements.stream()
                .filter(placement -> isNew(placement.part()) && placement.writes())
                .forEach(this::add);
        addConversions(planned.csv());

        List<KubeObject> deployments =
                planned.deployments(overrides).stream().map(KubeObject::new).toList();
        deployments.stream()
                .filter(this::isNew)
                .forEach(deployment -> write(Types.DEPLOYMENT, deployment.json(), inherited));

        List<KubeObject> shipped = placements.stream()
                .map(placement -> new KubeObject(placement.desired()))
                .toList();
        List<KubeObject> owned = generated.ownedBy(planned.csv(), shipped, running, group, overrides);
        Stream.concat(owned.stream(), generated.lasting(planned).stream())
                .filter(this::isNew)
                .forEach(this::writeGenerated);

        List<KubeObject> copies = generated.copies(planned.csv());
        copies.forEach(copy -> objects.add(ObjectChange.of(ObjectChange.Action.Create, copy)));
        return Stream.of(planned.bundle().parts(), deployments, owned, copies)
                .<Resource>flatMap(List::stream)
                .toList();
    }

    private boolean isNew(Resource object) {
        return seen.add(object.describe());
    }

    private void add(Placement placement) {
        Part part = placement.part();
        if (placement.live() == null) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, part));

        } else {
            write(part.type(), placement.desired(), Set.of());
        }
    }

    /** As the last step that writes it leaves it. One that is refused, or comes after a refusal, is shown as shipped. */
    private void addCrd(Part part, ClusterServiceVersion csv) {
        List<CrdOutcome> changes = decided.stream()
                .filter(change -> change.part().name().equals(part.name()))
                .toList();
        if (changes.isEmpty()
                || changes.stream().anyMatch(change -> !change.findings().isEmpty())) {
            writeCrd(part, Ownership.claim(part, Install.of(csv), null));
            return;
        }
        changes.stream()
                .flatMap(change -> change.write().map(write -> write.outcome(change.live())).stream())
                .reduce((earlier, later) -> later)
                .ifPresent(crd -> writeCrd(crd, crd.json().deepCopy().without("status")));
    }

    private void addConversions(ClusterServiceVersion csv) {
        Conversions.crds(csv).stream()
                .filter(name -> crds.stream().noneMatch(listed -> listed.name().equals(name)))
                .flatMap(name -> cluster.crds.get(Key.cluster(name)).stream())
                .filter(live -> !Crd.of(live).hasWebhook())
                .forEach(live -> crds.add(CrdChange.converted(live)));
    }

    /** There are four ClusterRoles for each API, so RBAC that the caches show as current costs no request. */
    private void writeGenerated(KubeObject desired) {
        Optional<Resource> live = cluster.cached(desired.gvk(), desired.key());
        if (live.isEmpty()) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, desired));
            return;
        }
        boolean differs = RBAC_FIELDS.stream()
                .anyMatch(field -> desired.json().has(field)
                        && !desired.json().get(field).equals(live.get().json().get(field)));
        Optional.ofNullable(live.get().json().findValue("caBundle"))
                .ifPresent(ca -> desired.json()
                        .findParents("caBundle")
                        .forEach(config -> ((ObjectNode) config).set("caBundle", ca)));
        (differs ? RBAC : KEPT_UP)
                .stream()
                        .filter(type -> type.matches(desired.gvk()))
                        .forEach(type -> write(type, desired.json(), Set.of()));
    }

    /** Discovery tells everyone a CRD's versions and fields, so only its diff is held back. */
    private void writeCrd(Resource crd, ObjectNode desired) {
        Optional<KubeObject> live = cluster.kube().get(Types.CRD, crd.key());
        if (live.isEmpty()) {
            crds.add(CrdChange.created(crd));
            return;
        }
        String diff = Diffs.between(live.get(), outcome(desired), Set.of());
        if (!diff.isEmpty()) {
            crds.add(CrdChange.updated(live.get(), crd, viewer.mayGet(Types.CRD, crd.key()) ? diff : ""));
        }
    }

    private void write(ApiType type, ObjectNode desired, Set<String> inherited) {
        var object = new KubeObject(desired);
        Optional<KubeObject> live = cluster.kube().get(type, object.key());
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

    /** Where the server refuses the update, the object is made anew or preflight objects; either way it is as rendered. */
    private Resource outcome(ObjectNode desired) {
        desired.withObject("/metadata").remove("ownerReferences");
        try {
            return cluster.writer().foresee(desired);
        } catch (ApiException e) {
            if (e.isTransient()) {
                throw e;
            }
            return new KubeObject(desired);
        }
    }

    private void remove(Running old, Set<String> staying) {
        old.objects().stream()
                .filter(object -> !staying.contains(object.describe()))
                .flatMap(object -> cluster.cached(object.gvk(), object.key()).stream())
                .filter(live -> Ownership.goesWith(live, old.csv().key()) && !bundleObjects.isEdited(live))
                .forEach(live -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, live)));
        Stream.concat(
                        generated.ownedBy(old, group).stream()
                                .filter(object -> cluster.cached(object.gvk(), object.key())
                                        .isPresent()),
                        generated.copies(old.csv()).stream())
                .filter(object -> !staying.contains(object.describe()))
                .forEach(object -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, object)));
    }
}
