package dev.jolm.admin.detail;

import static java.util.Comparator.comparing;

import dev.jolm.admin.install.InstalledOperator;
import dev.jolm.kube.Kube;
import dev.jolm.model.Key;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Operator;
import dev.jolm.planner.group.ComponentLabel;
import java.util.List;
import java.util.Optional;

/** The objects that make up an operator, as its Operator object lists them. */
public final class Components {
    private static final List<String> TELLING = List.of("Succeeded", "Ready", "Available", "Established", "Installed");

    private Components() {}

    /**
     * One object.
     *
     * @param condition the one that best says whether it works; none for kinds that have no such state
     */
    public record Part(String kind, Key key, Optional<Operator.ComponentCondition> condition) {}

    /** Needs permission to get the cluster-scoped Operator. Copies of the CSV are left out. */
    public static List<Part> of(Kube kube, InstalledOperator operator) {
        return ComponentLabel.operator(ComponentLabel.of(operator.packageName(), operator.namespace()))
                .flatMap(name -> kube.get(Operator.TYPE, Key.cluster(name)))
                .map(found -> Operator.of(found.json()).status().components())
                .map(Operator.Components::refs)
                .orElse(List.of())
                .stream()
                .filter(ref -> !ref.kind().equals(ClusterServiceVersion.TYPE.kind())
                        || ref.namespace().equals(operator.namespace()))
                .map(ref -> new Part(ref.kind(), new Key(ref.namespace(), ref.name()), telling(ref.conditions())))
                .sorted(comparing((Part part) -> part.condition.isEmpty())
                        .thenComparing(Part::kind)
                        .thenComparing(Part::key))
                .toList();
    }

    private static Optional<Operator.ComponentCondition> telling(List<Operator.ComponentCondition> conditions) {
        return TELLING.stream()
                .flatMap(type ->
                        conditions.stream().filter(condition -> condition.type().equals(type)))
                .findFirst();
    }
}
