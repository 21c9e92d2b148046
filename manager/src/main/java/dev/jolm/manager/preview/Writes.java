package dev.jolm.manager.preview;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.manager.bundle.BundleObjects;
import dev.jolm.manager.bundle.Placement;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.manager.plan.Planned;
import dev.jolm.model.ApiType;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.planner.plan.Ownership;
import dev.jolm.planner.plan.Part;
import dev.jolm.planner.preview.CrdChange;
import dev.jolm.planner.preview.Diffs;
import dev.jolm.planner.preview.ObjectChange;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects what releases would do to the live objects. The API server makes each update as a dry run. */
final class Writes {
    private final Cluster cluster;
    private final BundleObjects bundleObjects;
    private final Viewer viewer;
    private final List<CrdChange> crds = new ArrayList<>();
    private final List<ObjectChange> objects = new ArrayList<>();

    Writes(Cluster cluster, BundleObjects bundleObjects, Viewer viewer) {
        this.cluster = cluster;
        this.bundleObjects = bundleObjects;
        this.viewer = viewer;
    }

    List<CrdChange> crds() {
        return crds.stream().distinct().toList();
    }

    List<ObjectChange> objects() {
        return objects.stream().distinct().toList();
    }

    /** @param config the Subscription's {@code spec.config} */
    void add(Planned planned, JsonNode config, Optional<Running> running) {
        Set<String> inherited = new HashSet<>(planned.csv().annotations().keySet());
        running.ifPresent(old -> inherited.addAll(old.csv().annotations().keySet()));
        List<Resource> kept = new ArrayList<>(planned.bundle().parts());
        planned.bundle().parts().stream()
                .filter(part -> part.isCrd() && bundleObjects.isServed(part))
                .forEach(crd -> bundleObjects
                        .crds()
                        .decide(crd, planned.csv(), List.of())
                        .write()
                        .ifPresent(write -> writeCrd(crd, write.next().json())));
        planned.bundle().parts().stream()
                .filter(part -> !part.isCrd() && bundleObjects.isServed(part))
                .map(part -> bundleObjects.foresee(part, planned.csv()))
                .filter(Placement::writes)
                .forEach(this::add);
        for (ObjectNode deployment : planned.deployments(config)) {
            kept.add(new KubeObject(deployment));
            write(Types.DEPLOYMENT, deployment, inherited);
        }
        running.ifPresent(old -> remove(old, kept));
    }

    private void add(Placement placement) {
        Part part = placement.part();
        if (placement.live() == null && !part.isCrd()) {
            objects.add(ObjectChange.of(ObjectChange.Action.Create, part));
        } else if (part.isCrd()) {
            writeCrd(part, placement.desired());
        } else {
            write(part.type(), placement.desired(), Set.of());
        }
    }

    /** Discovery tells everyone a CRD's versions and fields, so only its diff is held back. */
    private void writeCrd(Part crd, ObjectNode desired) {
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

    private void remove(Running old, List<Resource> kept) {
        Set<String> staying = kept.stream().map(Resource::describe).collect(toSet());
        old.objects().stream()
                .filter(object -> !staying.contains(object.describe()))
                .flatMap(object -> cluster.cached(object.gvk(), object.key()).stream())
                .filter(live -> Ownership.goesWith(live, old.csv().key()))
                .forEach(live -> objects.add(ObjectChange.of(ObjectChange.Action.Delete, live)));
    }
}
