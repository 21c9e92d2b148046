package dev.jolm.engine.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.engine.group.TargetNamespaceCalculator;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import dev.jolm.engine.render.RenderedBundle;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the permissions that a release's objects grant. */
final class PermissionCollector {
    private static final int MAX_PERMISSIONS = 500_000;

    private final String operatorNamespace;
    private final RoleRulesResolver roles;
    private final Set<AtomicPermission> permissions = new HashSet<>();
    private double counted;

    private PermissionCollector(String home, RoleRulesResolver roles) {
        this.operatorNamespace = home;
        this.roles = roles;
    }

    /** @param targets as in an OperatorGroup's status */
    static Set<AtomicPermission> of(
            ClusterServiceVersion csv,
            List<? extends Resource> shipped,
            List<String> targets,
            ExistingRoleLookup existing) {
        var grants = new PermissionCollector(csv.namespace(), new RoleRulesResolver(shipped, existing));
        grants.addDeclared(csv.spec(), targets);
        grants.addDelegation(csv);
        for (Resource object : shipped) {
            if (BuiltInTypes.ROLE_BINDING.matches(object.gvk())
                    || BuiltInTypes.CLUSTER_ROLE_BINDING.matches(object.gvk())) {
                grants.addBinding(object);
            } else if (BuiltInTypes.CLUSTER_ROLE.matches(object.gvk())) {
                grants.roles
                        .aggregating(object)
                        .forEach(whole -> grants.addRole(
                                object.key(), new AtomicPermission.Scope("holders of ClusterRole " + whole, "")));
            }
        }
        return grants.permissions;
    }

    private void addDeclared(CsvSpec spec, List<String> targets) {
        spec.clusterPermissions().forEach(permission -> add(permission.rules(), operatorIn("")));
        boolean everywhere = targets.contains(TargetNamespaceCalculator.ALL);
        List<String> namespaces = everywhere
                ? List.of("")
                : Stream.concat(Stream.of(operatorNamespace), targets.stream())
                        .distinct()
                        .toList();
        for (CsvSpec.Permission permission : spec.permissions()) {
            namespaces.forEach(namespace -> add(permission.rules(), operatorIn(namespace)));
            if (everywhere) {
                add(List.of(CsvRoleWithBindings.READ_NAMESPACES), operatorIn(""));
            }
        }
    }

    /** A webhook or API server may also authorize its callers. Access to its own certificate is not worth listing. */
    private void addDelegation(ClusterServiceVersion csv) {
        RenderedBundle.of(new BundleManifests(csv, List.of()), operatorNamespace).servers().stream()
                .flatMap(server -> server.rbac().stream())
                .map(KubeObject::new)
                .filter(object -> !object.namespace().equals(operatorNamespace))
                .forEach(this::addBinding);
    }

    private void addBinding(Resource binding) {
        ObjectKey role = RbacObjectHelpers.roleOf(binding);
        Json.items(binding.json().path("subjects"))
                .map(subject -> holder(subject, binding))
                .distinct()
                .forEach(holder -> addRole(role, new AtomicPermission.Scope(holder, binding.namespace())));
    }

    /** All ServiceAccounts in the operator's namespace count as one holder, because its pods can run as any of them. */
    private String holder(JsonNode subject, Resource binding) {
        String kind = Json.text(subject.path("kind"));
        String name = Json.text(subject.path("name"));
        if (!kind.equals(BuiltInTypes.SERVICE_ACCOUNT.kind())) {
            return kind + " " + name;
        }
        String namespace = Json.text(subject.path("namespace"));
        return namespace.equals(operatorNamespace)
                        || (namespace.isEmpty() && binding.namespace().equals(operatorNamespace))
                ? PermissionSummaryLine.OPERATOR
                : kind + " " + new ObjectKey(namespace, name);
    }

    private void addRole(ObjectKey role, AtomicPermission.Scope scope) {
        String named = (role.namespace().isEmpty() ? "ClusterRole " : "Role ") + role.name();
        roles.rulesOf(role)
                .ifPresentOrElse(
                        rules -> add(rules, scope),
                        () -> permissions.add(
                                new AtomicPermission(scope, AtomicPermission.Kind.UNKNOWN_ROLE, "", named, "", "*")));
    }

    private void add(List<PolicyRule> rules, AtomicPermission.Scope scope) {
        for (PolicyRule rule : rules) {
            counted += AtomicPermission.countIn(rule);
            if (counted > MAX_PERMISSIONS) {
                throw new InputException(
                        "its RBAC rules grant more than " + MAX_PERMISSIONS
                                + " combinations of verb, resource and namespace, which is too many to compare; review the rules manually");
            }
            permissions.addAll(AtomicPermission.in(rule, scope));
        }
    }

    private static AtomicPermission.Scope operatorIn(String namespace) {
        return new AtomicPermission.Scope(PermissionSummaryLine.OPERATOR, namespace);
    }
}
