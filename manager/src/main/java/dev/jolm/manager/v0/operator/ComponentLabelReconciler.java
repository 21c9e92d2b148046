package dev.jolm.manager.v0.operator;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.kube.control.ReconcileTriggers;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.IndependentWriteRunner;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.manager.cluster.RbacCaches;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Propagates a CSV's component labels to its CRDs and owned objects. Keys identify CSVs as owner labels do. */
public final class ComponentLabelReconciler implements Reconciler {
    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final ObjectWriter writer;
    private final OperatorComponentIndex components;
    private final Function<ObjectKey, List<Resource>> ownedBy;
    private final Function<ObjectKey, List<ClusterServiceVersion>> labelledCsvs;
    private final Function<String, List<ClusterServiceVersion>> ownersOfCrd;

    public ComponentLabelReconciler(OlmCaches olm, RbacCaches rbac, KubernetesKindCaches builtIn, ObjectWriter writer) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.writer = writer;
        this.components = new OperatorComponentIndex(olm, rbac, builtIn);
        this.ownedBy = components.index(ComponentLabelReconciler::owners);
        this.labelledCsvs = olm.csvs.index(ComponentLabelReconciler::keyIfLabelled);
        this.ownersOfCrd = olm.csvs.index(csv -> csv.spec().ownedCrds().stream()
                .map(CsvSpec.CrdDescription::name)
                .toList());
    }

    @Override
    public String name() {
        return "component-label";
    }

    @Override
    public Duration debounce() {
        return Duration.ofMillis(250);
    }

    @Override
    public void watch(ReconcileTriggers triggers) {
        triggers.on(
                olm.csvs,
                (before, after) -> before.generation() != after.generation()
                        || !before.labels().equals(after.labels()),
                ComponentLabelReconciler::keyIfLabelled);
        triggers.on(
                builtIn.crds,
                crd -> ownersOfCrd.apply(crd.name()).stream()
                        .filter(csv -> !OperatorComponentLabel.on(csv).keySet().stream()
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
    public Requeue reconcile(ObjectKey owner) {
        for (ClusterServiceVersion csv : labelledCsvs.apply(owner)) {
            Stream<KubeObject> crds = csv.spec().ownedCrds().stream()
                    .map(CsvSpec.CrdDescription::name)
                    .distinct()
                    .flatMap(name -> builtIn.crds.get(ObjectKey.cluster(name)).stream())
                    .filter(OperatorComponentIndex::isManaged);
            Map<String, String> labels = OperatorComponentLabel.on(csv);
            List<Resource> unlabelled = Stream.<Resource>concat(crds, ownedBy.apply(owner).stream())
                    .filter(object ->
                            !object.isDeleting() && !object.labels().keySet().containsAll(labels.keySet()))
                    .toList();
            IndependentWriteRunner.forEach(unlabelled, object -> writer.label(object, labels, List.of()));
        }
        return Requeue.ON_CHANGE;
    }

    private static List<ObjectKey> keyIfLabelled(ClusterServiceVersion csv) {
        return csv.isCopy()
                        || csv.isDeleting()
                        || OperatorComponentLabel.on(csv).isEmpty()
                ? List.of()
                : List.of(Labels.ownerKey(csv.key()));
    }

    /** RBAC that is derived for target namespaces inherits the labels of its source. */
    private static Collection<ObjectKey> owners(Resource object) {
        if (CsvRoleWithBindings.isDerived(object)) {
            return List.of();
        }
        Stream<ObjectKey> referenced = object.owners().stream()
                .filter(owner -> owner.kind().equals(ClusterServiceVersion.TYPE.kind()))
                .map(owner -> Labels.ownerKey(new ObjectKey(object.namespace(), owner.name())));
        return Stream.concat(Labels.owner(object, ClusterServiceVersion.TYPE).stream(), referenced)
                .collect(toSet());
    }
}
