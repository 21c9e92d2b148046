package dev.jolm.manager.v0.copy;

import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.engine.group.CopiedCsvPlacementPolicy;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.write.EventRecorder;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Indexes the desired and existing copied CSVs, and creates the reconcilers that share this index. */
public final class CopiedCsvIndex {
    static final ObjectKey CONFIG = ObjectKey.cluster("cluster");

    private final OlmCaches olm;
    private final KubernetesKindCaches builtIn;
    private final Set<String> protectedNamespaces;
    private final Function<String, List<ClusterServiceVersion>> originalsTargeting;
    private final Function<ObjectKey, List<KubeObject>> copiesOf;

    private CopiedCsvIndex(OlmCaches olm, KubernetesKindCaches builtIn, Set<String> protectedNamespaces) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.protectedNamespaces = protectedNamespaces;
        this.originalsTargeting = olm.csvs.index(CopiedCsvPlacementPolicy::targets);
        this.copiesOf = olm.copies.index(copy -> List.of(originalOf(copy)));
    }

    public static List<Reconciler> reconcilers(
            OlmCaches olm,
            KubernetesKindCaches builtIn,
            KubeClient kube,
            ObjectWriter writer,
            EventRecorder eventRecorder,
            Clock clock,
            boolean full,
            Set<String> protectedNamespaces) {
        var csvIndex = new CopiedCsvIndex(olm, builtIn, protectedNamespaces);
        var templates = new CopiedCsvPropagationReconciler(olm, csvIndex, full);
        var keeper = new CopiedCsvWriter(olm, builtIn, kube, writer, csvIndex, templates);
        return List.of(
                templates,
                new CopiedCsvReconciler(olm, builtIn, csvIndex, templates, keeper),
                new CopiedCsvFanOutReconciler(olm, csvIndex, templates, keeper),
                new OlmConfigStatusReconciler(olm, builtIn, kube, writer, eventRecorder, clock, csvIndex));
    }

    static ObjectKey originalOf(Resource copy) {
        return new ObjectKey(
                copy.label(Labels.COPIED_FROM)
                        .or(() -> copy.annotation(Labels.OPERATOR_NAMESPACE))
                        .orElse(""),
                copy.name());
    }

    CopiedCsvPlacementPolicy rules() {
        return rules(olm, protectedNamespaces);
    }

    public static CopiedCsvPlacementPolicy rules(OlmCaches olm, Set<String> protectedNamespaces) {
        return new CopiedCsvPlacementPolicy(
                olm.olmConfigs
                        .get(CONFIG)
                        .map(config -> config.spec().features())
                        .filter(OlmConfig.Features::disableCopiedCSVs)
                        .isPresent(),
                protectedNamespaces);
    }

    List<ClusterServiceVersion> global() {
        return originalsTargeting.apply(TargetNamespaceCalculator.ALL);
    }

    /** The original CSVs that target a namespace. */
    Stream<ClusterServiceVersion> serving(String namespace) {
        return Stream.concat(originalsTargeting.apply(namespace).stream(), global().stream());
    }

    List<KubeObject> existing(ObjectKey original) {
        return copiesOf.apply(original);
    }

    /** The keys of its desired copies. */
    List<ObjectKey> desiredKeys(ClusterServiceVersion original) {
        List<String> targets = CopiedCsvPlacementPolicy.targets(original);
        CopiedCsvPlacementPolicy rules = rules();
        return (targets.contains(TargetNamespaceCalculator.ALL)
                        ? builtIn.namespaces.keys().stream().map(ObjectKey::name)
                        : targets.stream())
                .filter(namespace -> rules.belongsIn(namespace, original) && builtIn.isActive(namespace))
                .map(namespace -> new ObjectKey(namespace, original.name()))
                .toList();
    }

    /** The keys of its desired and existing copies. */
    List<ObjectKey> affectedKeys(ObjectKey original) {
        return Stream.concat(
                        olm.csvs.get(original).stream().flatMap(csv -> desiredKeys(csv).stream()),
                        existing(original).stream().map(Resource::key))
                .distinct()
                .toList();
    }
}
