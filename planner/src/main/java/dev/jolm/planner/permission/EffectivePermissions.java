package dev.jolm.planner.permission;

import dev.jolm.model.Resource;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.OperatorGroup;
import dev.jolm.planner.csv.PolicyRules;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.plan.RenderedBundle;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a release's RBAC allows, however its rules, roles and accounts are cut and named. */
public final class EffectivePermissions {
    /** Of an operator that is not installed. */
    public static final EffectivePermissions NONE = new EffectivePermissions(Set.of());

    private final Set<Right> rights;
    private final Map<Shelf, List<Right>> shelves;

    /** Only a right on the same resource, or one on a pattern, can cover another. */
    private record Shelf(Right.Reach reach, Right.Kind kind, String resource) {
        static Shelf of(Right right) {
            return new Shelf(right.reach(), right.kind(), right.resource().contains("*") ? "*" : right.resource());
        }
    }

    private EffectivePermissions(Set<Right> rights) {
        this.rights = rights;
        this.shelves = rights.stream().collect(Collectors.groupingBy(Shelf::of));
    }

    /**
     * For a group that has no status yet, the namespaces that its spec lists count, or else all.
     *
     * @throws InputException if the rules are malformed, or too many
     */
    public static EffectivePermissions of(RenderedBundle bundle, OperatorGroup group, ExistingRoles existing) {
        return of(
                bundle.csv(),
                bundle.bundleObjects().stream()
                        .filter(part -> !part.generated())
                        .toList(),
                group,
                existing);
    }

    /** As above, from a CSV and the objects that were shipped with it, each in its namespace. */
    public static EffectivePermissions of(
            ClusterServiceVersion csv, List<? extends Resource> shipped, OperatorGroup group, ExistingRoles existing) {
        List<String> listed = group.spec().targetNamespaces();
        List<String> targets = !group.status().namespaces().isEmpty()
                ? group.status().namespaces()
                : listed.isEmpty() ? List.of(Targets.ALL) : listed;
        return new EffectivePermissions(Grants.of(csv, shipped, targets, existing));
    }

    public EffectivePermissions plus(EffectivePermissions other) {
        Set<Right> both = new HashSet<>(rights);
        both.addAll(other.rights);
        return new EffectivePermissions(both);
    }

    /** What this allows and the other does not, for people: merged into few lines, the dangerous ones first. */
    public List<Permission> beyond(EffectivePermissions other) {
        return Lines.of(rights.stream()
                .filter(right -> other.covering(right).findAny().isEmpty())
                .filter(right -> covering(right).allMatch(wider -> wider.equals(right) || covers(right, wider)))
                .toList());
    }

    private Stream<Right> covering(Right right) {
        return right.reach()
                .andWider()
                .flatMap(reach ->
                        Stream.of(right.resource(), "*").map(resource -> new Shelf(reach, right.kind(), resource)))
                .flatMap(shelf -> shelves.getOrDefault(shelf, List.of()).stream())
                .filter(held -> covers(held, right));
    }

    private static boolean covers(Right held, Right wanted) {
        return wanted.reach().andWider().anyMatch(held.reach()::equals)
                && PolicyRules.covers(List.of(held.rule()), wanted.rule());
    }
}
