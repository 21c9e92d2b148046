package dev.jolm.client.installed;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Streams;
import com.google.common.graph.Traverser;
import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import dev.jolm.engine.resolve.constraint.CelCostBudget;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The dependencies between installed operators, as declared by their CSVs. */
public final class InstalledOperatorDependencyGraph {
    private final List<InstalledOperator> operators;

    public InstalledOperatorDependencyGraph(List<InstalledOperator> operators) {
        this.operators = operators;
    }

    /** These operators, each after those that it needs, directly or not. A cycle is broken at its first member. */
    public List<InstalledOperator> providersFirst(List<InstalledOperator> selected) {
        Map<ObjectKey, InstalledOperator> byKey = new HashMap<>();
        operators.forEach(operator -> byKey.put(operator.key(), operator));
        List<ObjectKey> wanted = selected.stream().map(InstalledOperator::key).toList();
        Iterable<ObjectKey> order = Traverser.<ObjectKey>forGraph(key -> {
                    InstalledOperator dependent = requireNonNull(byKey.get(key));
                    return constraints(dependent).stream()
                            .flatMap(needed -> providers(operators, dependent, needed))
                            .map(InstalledOperator::key)
                            .toList();
                })
                .depthFirstPostOrder(wanted);
        return Streams.stream(order)
                .filter(wanted::contains)
                .map(key -> selected.get(wanted.indexOf(key)))
                .toList();
    }

    /** One sentence for each operator that would lose a dependency if these were uninstalled. */
    public List<String> brokenWithout(List<InstalledOperator> leaving) {
        List<InstalledOperator> staying = without(leaving);
        List<String> broken = new ArrayList<>();
        for (InstalledOperator dependent : staying) {
            Map<String, List<String>> byProvider = new LinkedHashMap<>();
            for (BundleConstraint needed : constraints(dependent)) {
                if (providers(staying, dependent, needed).findAny().isEmpty()) {
                    providers(leaving, dependent, needed)
                            .findFirst()
                            .ifPresent(provider -> byProvider
                                    .computeIfAbsent(provider.packageName(), name -> new ArrayList<>())
                                    .add(needed.toString()));
                }
            }
            byProvider.forEach((provider, needs) -> broken.add(dependent.packageName() + " in namespace "
                    + dependent.namespace() + " needs " + provider + " for " + String.join(" and ", needs)));
        }
        return broken;
    }

    /**
     * The operators that were installed as dependencies of these, and that nothing else needs.
     *
     * @param kept operators that must be kept for another reason, along with their dependencies
     */
    public List<InstalledOperator> orphansOf(List<InstalledOperator> leaving, Predicate<InstalledOperator> kept) {
        List<InstalledOperator> orphans = new ArrayList<>(reachedFrom(leaving));
        orphans.removeIf(kept);
        while (true) {
            List<InstalledOperator> staying =
                    without(Stream.concat(leaving.stream(), orphans.stream()).toList());
            if (!orphans.removeIf(orphan -> staying.stream().anyMatch(other -> uses(other, orphan)))) {
                return orphans;
            }
        }
    }

    /** The dependencies of {@code leaving} that other operators still use, each with one of those. */
    public Map<InstalledOperator, InstalledOperator> sharedDependencies(List<InstalledOperator> leaving) {
        List<InstalledOperator> staying =
                without(Stream.concat(leaving.stream(), orphansOf(leaving, any -> false).stream())
                        .toList());
        Map<InstalledOperator, InstalledOperator> users = new LinkedHashMap<>();
        reachedFrom(leaving)
                .forEach(dependency -> staying.stream()
                        .filter(other -> uses(other, dependency))
                        .findFirst()
                        .ifPresent(user -> users.put(dependency, user)));
        return users;
    }

    /**
     * The requirements of an operator without a CSV are unknown, so any dependency in its namespace may belong to it.
     */
    private List<InstalledOperator> reachedFrom(List<InstalledOperator> leaving) {
        List<InstalledOperator> reached = new ArrayList<>(leaving);
        for (int next = 0; next < reached.size(); next++) {
            InstalledOperator from = reached.get(next);
            without(reached).stream()
                    .filter(other -> other.isDependency() && other.namespace().equals(from.namespace()))
                    .filter(other -> uses(from, other) || from.csvs().isEmpty())
                    .forEach(reached::add);
        }
        return reached.subList(leaving.size(), reached.size());
    }

    public List<InstalledOperator> without(List<InstalledOperator> leaving) {
        Set<ObjectKey> keys = leaving.stream().map(InstalledOperator::key).collect(toSet());
        return operators.stream()
                .filter(operator -> !keys.contains(operator.key()))
                .toList();
    }

    /** True for its own namespace, and for its target namespaces once it is a member of the OperatorGroup. */
    public static boolean serves(InstalledOperator operator, String namespace) {
        return operator.namespace().equals(namespace)
                || operator.csvs().stream()
                        .flatMap(csv -> csv.annotation(Labels.TARGET_NAMESPACES).stream())
                        .anyMatch(targets -> targets.isEmpty()
                                || List.of(targets.split(",", -1)).contains(namespace));
    }

    private static boolean uses(InstalledOperator dependent, InstalledOperator provider) {
        return constraints(dependent).stream()
                .anyMatch(needed -> providers(List.of(provider), dependent, needed)
                        .findAny()
                        .isPresent());
    }

    private static Stream<InstalledOperator> providers(
            List<InstalledOperator> among, InstalledOperator dependent, BundleConstraint needed) {
        return among.stream()
                .filter(provider -> serves(provider, dependent.namespace()))
                .filter(provider -> provider.csvs().stream().anyMatch(csv -> meets(provider, csv, needed)));
    }

    private static boolean meets(InstalledOperator provider, ClusterServiceVersion csv, BundleConstraint needed) {
        List<BundleProperty> properties = Stream.concat(
                        InstalledOperator.properties(csv).stream(),
                        csv.providedApis().stream().map(BundleProperty::provides))
                .toList();
        try {
            return needed.test(
                    CandidateProperties.of(provider.packageName(), csv.version().orElse(Version.ZERO), properties),
                    new CelCostBudget());
        } catch (InputException tooCostly) {
            return false;
        }
    }

    private static List<BundleConstraint> constraints(InstalledOperator operator) {
        return operator.csvs().stream()
                .filter(csv -> !csv.isDeleting())
                .flatMap(csv -> Stream.concat(
                        InstalledOperator.properties(csv).stream(),
                        csv.requiredApis().stream().map(BundleProperty::requires)))
                .flatMap(InstalledOperatorDependencyGraph::requirement)
                .filter(requirement -> !requirement.forbids())
                .map(DependencyRequirement::constraint)
                .distinct()
                .toList();
    }

    private static Stream<DependencyRequirement> requirement(BundleProperty property) {
        try {
            return DependencyRequirement.among(List.of(property)).stream();
        } catch (InputException malformed) {
            return Stream.empty();
        }
    }
}
