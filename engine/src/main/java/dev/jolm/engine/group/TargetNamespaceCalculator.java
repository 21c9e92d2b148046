package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.OperatorGroupConditionReason;
import dev.jolm.api.v0.OperatorGroupConditionType;
import dev.jolm.engine.render.InstallTarget;
import dev.jolm.engine.selector.LabelSelector;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Computes an OperatorGroup's target namespaces from its spec. */
public final class TargetNamespaceCalculator {
    /** In {@code status.namespaces}, means all namespaces. */
    public static final String ALL = "";

    /** Followed by an OperatorGroup's UID, the label on each namespace that it lists or selects. */
    public static final String LABEL_PREFIX = "olm.operatorgroup.uid/";

    private static final Pattern NAMESPACE_NAME = Pattern.compile("[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?");

    private TargetNamespaceCalculator() {}

    /** Whether the target namespaces depend on namespace labels. */
    public static boolean bySelector(OperatorGroup group) {
        return group.spec().targetNamespaces().isEmpty() && !selector(group).isEmpty();
    }

    public static boolean selects(OperatorGroup group, Resource namespace) {
        return selector(group).matches(namespace.labels());
    }

    /** The target namespaces and the OperatorGroup's own namespace; empty if it has no target namespaces. */
    public static Set<String> withOwnNamespace(OperatorGroup group) {
        Set<String> reach = new HashSet<>(group.status().namespaces());
        if (!reach.isEmpty()) {
            reach.add(group.namespace());
        }
        return reach;
    }

    public static boolean overlap(OperatorGroup one, OperatorGroup other) {
        Set<String> first = withOwnNamespace(one);
        Set<String> second = withOwnNamespace(other);
        return !first.isEmpty()
                && !second.isEmpty()
                && (one.isGlobal() || other.isGlobal() || !Collections.disjoint(first, second));
    }

    /** The install target for an operator whose objects are owned by its CSV. The CSV need not exist yet. */
    public static InstallTarget forCsv(ClusterServiceVersion csv, OperatorGroup group) {
        Map<String, String> podAnnotations = new LinkedHashMap<>(csv.annotations());
        // jolm's own annotations are bookkeeping, so changing them must not restart pods.
        podAnnotations.keySet().removeIf(key -> key.startsWith(Labels.JOLM_PREFIX));
        return new InstallTarget(
                csv.namespace(),
                group.status().namespaces(),
                group.isGlobal() ? null : namespaceSelector(group),
                OwnerReference.plain(csv),
                podAnnotations);
    }

    private static JsonNode namespaceSelector(OperatorGroup group) {
        ObjectNode selector = group.spec().selector();
        return group.spec().targetNamespaces().isEmpty() && selector != null
                ? selector
                : Json.tree(Map.of("matchLabels", Map.of(LABEL_PREFIX + group.uid(), "")));
    }

    /** The sorted target namespaces. Namespaces are listed only if the OperatorGroup has a selector. */
    static List<String> of(OperatorGroup group, Supplier<? extends List<? extends Resource>> namespaces) {
        if (bySelector(group)) {
            LabelSelector selector = selector(group);
            return namespaces.get().stream()
                    .filter(namespace -> selector.matches(namespace.labels()))
                    .map(Resource::name)
                    .sorted()
                    .toList();
        }
        List<String> listed = group.spec().targetNamespaces();
        return listed.isEmpty()
                ? List.of(ALL)
                : listed.stream().distinct().sorted().toList();
    }

    /** The condition to report if the spec is unusable: its selector is invalid, or a name would widen the targets. */
    static Optional<Condition> invalidSpecCondition(OperatorGroup group) {
        if (bySelector(group)) {
            return selector(group)
                    .validationError()
                    .map(error -> Condition.of(
                            OperatorGroupConditionType.InvalidTargets,
                            true,
                            OperatorGroupConditionReason.InvalidSelector,
                            "spec.selector of " + group.describe() + " is invalid: " + error + "; fix the selector"));
        }
        // Operators read their targets from a comma-separated list, in which a blank name means all namespaces.
        return malformedName(
                group,
                name -> name.isBlank() || name.contains(","),
                "; fix it, or omit the list to target all namespaces");
    }

    /** The warning for a name in an otherwise usable spec that no namespace can have. */
    static Optional<Condition> malformedNameWarning(OperatorGroup group) {
        return malformedName(
                group,
                NAMESPACE_NAME.asMatchPredicate().negate(),
                " and counts as a missing namespace; fix or remove it");
    }

    private static Optional<Condition> malformedName(OperatorGroup group, Predicate<String> malformed, String outcome) {
        return group.spec().targetNamespaces().stream()
                .filter(malformed)
                .findFirst()
                .map(name -> Condition.of(
                        OperatorGroupConditionType.InvalidTargets,
                        true,
                        OperatorGroupConditionReason.InvalidTargetNamespace,
                        "spec.targetNamespaces of " + group.describe() + " contains \"" + name
                                + "\", which is not a valid namespace name" + outcome));
    }

    private static LabelSelector selector(OperatorGroup group) {
        return LabelSelector.of(group.spec().selector());
    }
}
