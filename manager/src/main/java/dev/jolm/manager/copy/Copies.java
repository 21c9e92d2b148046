package dev.jolm.manager.copy;

import dev.jolm.kube.Kube;
import dev.jolm.kube.control.Reconciler;
import dev.jolm.kube.write.Events;
import dev.jolm.kube.write.Writer;
import dev.jolm.manager.cluster.BuiltInCaches;
import dev.jolm.manager.cluster.OlmCaches;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OlmConfig;
import dev.jolm.planner.group.CopyRules;
import dev.jolm.planner.group.Targets;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Where copies belong and where they are. It also wires the reconcilers that share this knowledge. */
public final class Copies {
    static final Key CONFIG = Key.cluster("cluster");

    private final OlmCaches olm;
    private final BuiltInCaches builtIn;
    private final Set<String> protectedNamespaces;
    private final Function<String, List<ClusterServiceVersion>> originalsTargeting;
    private final Function<Key, List<KubeObject>> copiesOf;

    private Copies(OlmCaches olm, BuiltInCaches builtIn, Set<String> protectedNamespaces) {
        this.olm = olm;
        this.builtIn = builtIn;
        this.protectedNamespaces = protectedNamespaces;
        this.originalsTargeting = olm.csvs.index(CopyRules::targets);
        this.copiesOf = olm.copies.index(copy -> List.of(originalOf(copy)));
    }

    public static List<Reconciler> reconcilers(
            OlmCaches olm,
            BuiltInCaches builtIn,
            Kube kube,
            Writer writer,
            Events events,
            Clock clock,
            boolean full,
            Set<String> protectedNamespaces) {
        var copies = new Copies(olm, builtIn, protectedNamespaces);
        var templates = new TemplateReconciler(olm, copies, full);
        var keeper = new CopyKeeper(olm, builtIn, kube, writer, copies, templates);
        return List.of(
                templates,
                new CopyReconciler(olm, builtIn, copies, templates, keeper),
                new FanOutReconciler(olm, copies, templates, keeper),
                new OlmConfigReconciler(olm, builtIn, kube, writer, events, clock, copies));
    }

    static Key originalOf(Resource copy) {
        return new Key(
                copy.label(Labels.COPIED_FROM)
                        .or(() -> copy.annotation(Labels.OPERATOR_NAMESPACE))
                        .orElse(""),
                copy.name());
    }

    CopyRules rules() {
        return rules(olm, protectedNamespaces);
    }

    public static CopyRules rules(OlmCaches olm, Set<String> protectedNamespaces) {
        return new CopyRules(
                olm.olmConfigs
                        .get(CONFIG)
                        .map(config -> config.spec().features())
                        .filter(OlmConfig.Features::disableCopiedCSVs)
                        .isPresent(),
                protectedNamespaces);
    }

    List<ClusterServiceVersion> global() {
        return originalsTargeting.apply(Targets.ALL);
    }

    /** The originals whose targets include a namespace. */
    Stream<ClusterServiceVersion> serving(String namespace) {
        return Stream.concat(originalsTargeting.apply(namespace).stream(), global().stream());
    }

    List<KubeObject> existing(Key original) {
        return copiesOf.apply(original);
    }

    /** The keys that its copies should have. */
    List<Key> places(ClusterServiceVersion original) {
        List<String> targets = CopyRules.targets(original);
        CopyRules rules = rules();
        return (targets.contains(Targets.ALL)
                        ? builtIn.namespaces.keys().stream().map(Key::name)
                        : targets.stream())
                .filter(namespace -> rules.belongsIn(namespace, original) && builtIn.isActive(namespace))
                .map(namespace -> new Key(namespace, original.name()))
                .toList();
    }

    /** The keys that its copies have or should have. */
    List<Key> concerned(Key original) {
        return Stream.concat(
                        olm.csvs.get(original).stream().flatMap(csv -> places(csv).stream()),
                        existing(original).stream().map(Resource::key))
                .distinct()
                .toList();
    }
}
