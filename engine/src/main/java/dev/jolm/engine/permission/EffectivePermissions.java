package dev.jolm.engine.permission;

import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.rbac.PolicyRuleCoverage;
import dev.jolm.engine.render.RenderedBundle;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Everything that a release's RBAC allows, regardless of how its rules, roles and ServiceAccounts are split and named.
 */
public final class EffectivePermissions {
    /** The permissions of an operator that is not installed. */
    public static final EffectivePermissions NONE = new EffectivePermissions(Set.of());

    private final Set<AtomicPermission> permissions;
    private final Map<IndexKey, List<AtomicPermission>> index;

    /** A permission can only be covered by one on the same resource or on a wildcard. */
    private record IndexKey(AtomicPermission.Scope scope, AtomicPermission.Kind kind, String resource) {
        static IndexKey of(AtomicPermission permission) {
            return new IndexKey(
                    permission.scope(),
                    permission.kind(),
                    permission.resource().contains("*") ? "*" : permission.resource());
        }
    }

    private EffectivePermissions(Set<AtomicPermission> permissions) {
        this.permissions = permissions;
        this.index = permissions.stream().collect(Collectors.groupingBy(IndexKey::of));
    }

    /**
     * If the OperatorGroup has no status yet, uses the namespaces in its spec, or all namespaces if it lists none.
     *
     * @throws InputException if the rules are malformed or too many
     */
    public static EffectivePermissions of(RenderedBundle bundle, OperatorGroup group, ExistingRoleLookup existing) {
        return of(
                bundle.csv(),
                bundle.bundleObjects().stream()
                        .filter(object -> !object.generated())
                        .toList(),
                group,
                existing);
    }

    /** The permissions granted by a CSV and the objects shipped with it, which must have their namespaces set. */
    public static EffectivePermissions of(
            ClusterServiceVersion csv,
            List<? extends Resource> shipped,
            OperatorGroup group,
            ExistingRoleLookup existing) {
        List<String> listed = group.spec().targetNamespaces();
        List<String> targets = !group.status().namespaces().isEmpty()
                ? group.status().namespaces()
                : listed.isEmpty() ? List.of(TargetNamespaceCalculator.ALL) : listed;
        return of(csv, shipped, targets, existing);
    }

    /** As above, for target namespaces as in an OperatorGroup's status. */
    public static EffectivePermissions of(
            ClusterServiceVersion csv,
            List<? extends Resource> shipped,
            List<String> targets,
            ExistingRoleLookup existing) {
        return new EffectivePermissions(PermissionCollector.of(csv, shipped, targets, existing));
    }

    public EffectivePermissions plus(EffectivePermissions other) {
        Set<AtomicPermission> both = new HashSet<>(permissions);
        both.addAll(other.permissions);
        return new EffectivePermissions(both);
    }

    /** The permissions in this set but not in the other, merged into a few lines for display, dangerous ones first. */
    public List<PermissionSummaryLine> minus(EffectivePermissions other) {
        return PermissionSummarizer.of(permissions.stream()
                .filter(permission -> other.covering(permission).findAny().isEmpty())
                .filter(permission ->
                        covering(permission).allMatch(wider -> wider.equals(permission) || covers(permission, wider)))
                .toList());
    }

    private Stream<AtomicPermission> covering(AtomicPermission permission) {
        return permission
                .scope()
                .andWider()
                .flatMap(scope -> Stream.of(permission.resource(), "*")
                        .map(resource -> new IndexKey(scope, permission.kind(), resource)))
                .flatMap(key -> index.getOrDefault(key, List.of()).stream())
                .filter(held -> covers(held, permission));
    }

    private static boolean covers(AtomicPermission held, AtomicPermission wanted) {
        return wanted.scope().andWider().anyMatch(held.scope()::equals)
                && PolicyRuleCoverage.covers(List.of(held.rule()), wanted.rule());
    }
}
