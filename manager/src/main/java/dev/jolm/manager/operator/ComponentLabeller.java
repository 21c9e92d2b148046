package dev.jolm.manager.operator;

import static java.util.stream.Collectors.toSet;

import dev.jolm.kube.control.Next;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Triggers;
import dev.jolm.manager.cluster.Cluster;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.group.ComponentLabel;
import dev.jolm.planner.rbac.PermissionGrant;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Spreads a CSV's component labels to its CRDs and to what it owns. Keys are CSVs as owner labels spell them. */
public final class ComponentLabeller implements Reconciler {
    private final Cluster cluster;
    private final Components components;
    private final Function<Key, List<Resource>> ownedBy;
    private final Function<Key, List<ClusterServiceVersion>> labelledCsvs;
    private final Function<String, List<ClusterServiceVersion>> ownersOfCrd;

    public ComponentLabeller(Cluster cluster) {
        this.cluster = cluster;
        this.components = new Components(cluster);
        this.ownedBy = components.index(ComponentLabeller::owners);
        this.labelledCsvs = cluster.csvs.index(ComponentLabeller::keyIfLabelled);
        this.ownersOfCrd = cluster.csvs.index(csv -> csv.spec().ownedCrds().stream()
                .map(CsvSpec.CrdDescription::name)
                .toList());
    }

    @Override
    public String name() {
        return "component-label";
    }

    @Override
    public Duration gathering() {
        return Duration.ofMillis(250);
    }

    @Override
    public void watch(Triggers triggers) {
        triggers.on(
                cluster.csvs,
                (before, after) -> before.generation() != after.generation()
                        || !before.labels().equals(after.labels()),
                ComponentLabeller::keyIfLabelled);
        triggers.on(
                cluster.crds,
                crd -> ownersOfCrd.apply(crd.name()).stream()
                        .filter(csv -> !ComponentLabel.on(csv).keySet().stream()
                                .allMatch(label -> crd.label(label).isPresent()))
                        .flatMap(csv -> keyIfLabelled(csv).stream())
                        .toList());
        components.watch(
                triggers,
                object -> owners(object).stream()
                        .filter(owner -> !labelledCsvs.apply(owner).isEmpty())
                        .toList());
    }

    @Override
    public Next reconcile(Key owner) {
        for (ClusterServiceVersion csv : labelledCsvs.apply(owner)) {
            Stream<KubeObject> crds = csv.spec().ownedCrds().stream()
                    .map(CsvSpec.CrdDescription::name)
                    .distinct()
                    .flatMap(name -> cluster.crds.get(Key.cluster(name)).stream())
                    .filter(Components::isManaged);
            Map<String, String> labels = ComponentLabel.on(csv);
            Stream.<Resource>concat(crds, ownedBy.apply(owner).stream())
                    .filter(object ->
                            !object.isDeleting() && !object.labels().keySet().containsAll(labels.keySet()))
                    .forEach(object -> cluster.writer().label(object, labels, List.of()));
        }
        return Next.ON_CHANGE;
    }

    private static List<Key> keyIfLabelled(ClusterServiceVersion csv) {
        return csv.isCopy() || csv.isDeleting() || ComponentLabel.on(csv).isEmpty()
                ? List.of()
                : List.of(Labels.ownerKey(csv.key()));
    }

    /** RBAC that is derived for target namespaces takes its labels from its source. */
    private static Collection<Key> owners(Resource object) {
        if (PermissionGrant.isDerived(object)) {
            return List.of();
        }
        Stream<Key> referenced = object.owners().stream()
                .filter(owner -> owner.kind().equals(ClusterServiceVersion.TYPE.kind()))
                .map(owner -> Labels.ownerKey(new Key(object.namespace(), owner.name())));
        return Stream.concat(Labels.owner(object, ClusterServiceVersion.TYPE).stream(), referenced)
                .collect(toSet());
    }
}
