package dev.jolm.client.installed;

import static java.util.Comparator.comparing;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Operator;
import dev.jolm.engine.group.OperatorComponentLabel;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;

/** The objects that make up an operator, as listed in its Operator resource. */
public final class OperatorComponentReader {
    private static final List<String> HEALTH_CONDITIONS =
            List.of("Succeeded", "Ready", "Available", "Established", "Installed");

    private OperatorComponentReader() {}

    /**
     * One component.
     *
     * @param condition the condition that best shows its health; empty for kinds that have none
     */
    public record Component(String kind, ObjectKey key, Optional<Operator.ComponentCondition> condition) {}

    /** Needs permission to get the cluster-scoped Operator. Copied CSVs are omitted. */
    public static List<Component> of(KubeClient kube, InstalledOperator operator) {
        return OperatorComponentLabel.operator(OperatorComponentLabel.of(operator.packageName(), operator.namespace()))
                .flatMap(name -> kube.get(Operator.TYPE, ObjectKey.cluster(name)))
                .map(found -> Operator.of(found.json()).status().components())
                .map(Operator.Components::refs)
                .orElse(List.of())
                .stream()
                .filter(ref -> !ref.kind().equals(ClusterServiceVersion.TYPE.kind())
                        || ref.namespace().equals(operator.namespace()))
                .map(ref -> new Component(
                        ref.kind(), new ObjectKey(ref.namespace(), ref.name()), healthCondition(ref.conditions())))
                .sorted(comparing((Component component) -> component.condition.isEmpty())
                        .thenComparing(Component::kind)
                        .thenComparing(Component::key))
                .toList();
    }

    private static Optional<Operator.ComponentCondition> healthCondition(List<Operator.ComponentCondition> conditions) {
        return HEALTH_CONDITIONS.stream()
                .flatMap(type ->
                        conditions.stream().filter(condition -> condition.type().equals(type)))
                .findFirst();
    }
}
