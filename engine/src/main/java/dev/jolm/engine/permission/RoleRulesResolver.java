package dev.jolm.engine.permission;

import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.engine.group.ClusterRoleAggregationCheck;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Resolves roles as they will be after a release's objects are applied. */
final class RoleRulesResolver {
    private static final String AGGREGATE_TO = "rbac.authorization.k8s.io/aggregate-to-";

    private final List<? extends Resource> shipped;
    private final ExistingRoleLookup existing;
    private final Map<String, Map<String, Resource>> byNamespace = new HashMap<>();

    RoleRulesResolver(List<? extends Resource> shipped, ExistingRoleLookup existing) {
        this.shipped = shipped;
        this.existing = existing;
    }

    /** The role's rules, including aggregated ones; empty if the role does not exist. */
    Optional<List<PolicyRule>> rulesOf(ObjectKey role) {
        return Optional.ofNullable(in(role.namespace()).get(role.name())).map(found -> {
            Set<Resource> parts = new LinkedHashSet<>(List.of(found));
            if (found.json().has("aggregationRule")) {
                parts.addAll(ClusterRoleAggregationCheck.selectedBy(found, in("").values()));
            }
            return parts.stream()
                    .flatMap(part -> RbacObjectHelpers.rules(part).stream())
                    .toList();
        });
    }

    /** The names of the ClusterRoles outside the release that aggregate this role. */
    Set<String> aggregating(Resource role) {
        Set<String> names = new TreeSet<>();
        role.labels().forEach((key, value) -> {
            if (key.startsWith(AGGREGATE_TO) && value.equals("true")) {
                names.add(key.substring(AGGREGATE_TO.length()));
            }
        });
        if (!role.labels().isEmpty()) {
            in("").values().stream()
                    .filter(whole -> ClusterRoleAggregationCheck.selects(whole, role))
                    .forEach(whole -> names.add(whole.name()));
        }
        shipped.stream()
                .filter(own -> BuiltInTypes.CLUSTER_ROLE.matches(own.gvk()))
                .forEach(own -> names.remove(own.name()));
        return names;
    }

    private Map<String, Resource> in(String namespace) {
        return byNamespace.computeIfAbsent(namespace, unused -> {
            ApiType type = namespace.isEmpty() ? BuiltInTypes.CLUSTER_ROLE : BuiltInTypes.ROLE;
            Map<String, Resource> roles = new TreeMap<>();
            existing.in(namespace).forEach(role -> roles.put(role.name(), role));
            shipped.stream()
                    .filter(object ->
                            type.matches(object.gvk()) && object.namespace().equals(namespace))
                    .forEach(role -> roles.put(role.name(), role));
            return roles;
        });
    }
}
