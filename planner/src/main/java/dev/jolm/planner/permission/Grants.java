package dev.jolm.planner.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.catalog.Manifests;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.CsvSpec.PolicyRule;
import dev.jolm.planner.group.Grant;
import dev.jolm.planner.group.Targets;
import dev.jolm.planner.plan.RenderedBundle;
import dev.jolm.planner.rbac.Rbac;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the rights that a release's objects grant. */
final class Grants {
    private static final int MOST_RIGHTS = 500_000;

    private final String home;
    private final Roles roles;
    private final Set<Right> rights = new HashSet<>();
    private double counted;

    private Grants(String home, Roles roles) {
        this.home = home;
        this.roles = roles;
    }

    /** @param targets as in an OperatorGroup's status */
    static Set<Right> of(
            ClusterServiceVersion csv, List<? extends Resource> shipped, List<String> targets, ExistingRoles existing) {
        var grants = new Grants(csv.namespace(), new Roles(shipped, existing));
        grants.addDeclared(csv.spec(), targets);
        grants.addDelegation(csv);
        for (Resource object : shipped) {
            if (Types.ROLE_BINDING.matches(object.gvk()) || Types.CLUSTER_ROLE_BINDING.matches(object.gvk())) {
                grants.addBinding(object);
            } else if (Types.CLUSTER_ROLE.matches(object.gvk())) {
                grants.roles
                        .aggregating(object)
                        .forEach(whole ->
                                grants.addRole(object.key(), new Right.Reach("holders of ClusterRole " + whole, "")));
            }
        }
        return grants.rights;
    }

    private void addDeclared(CsvSpec spec, List<String> targets) {
        spec.clusterPermissions().forEach(permission -> add(permission.rules(), operatorIn("")));
        boolean everywhere = targets.contains(Targets.ALL);
        List<String> namespaces = everywhere
                ? List.of("")
                : Stream.concat(Stream.of(home), targets.stream()).distinct().toList();
        for (CsvSpec.Permission permission : spec.permissions()) {
            namespaces.forEach(namespace -> add(permission.rules(), operatorIn(namespace)));
            if (everywhere) {
                add(List.of(Grant.READ_NAMESPACES), operatorIn(""));
            }
        }
    }

    /** What serves webhooks or APIs may also check its callers. Reading its own certificate is no right to speak of. */
    private void addDelegation(ClusterServiceVersion csv) {
        RenderedBundle.of(new Manifests(csv, List.of()), home).servers().stream()
                .flatMap(server -> server.rbac().stream())
                .map(KubeObject::new)
                .filter(object -> !object.namespace().equals(home))
                .forEach(this::addBinding);
    }

    private void addBinding(Resource binding) {
        Key role = Rbac.roleOf(binding);
        Json.items(binding.json().path("subjects"))
                .map(subject -> holder(subject, binding))
                .distinct()
                .forEach(holder -> addRole(role, new Right.Reach(holder, binding.namespace())));
    }

    /** The accounts of the operator's namespace count as one, since its pods may run as any of them. */
    private String holder(JsonNode subject, Resource binding) {
        String kind = Json.text(subject.path("kind"));
        String name = Json.text(subject.path("name"));
        if (!kind.equals(Types.SERVICE_ACCOUNT.kind())) {
            return kind + " " + name;
        }
        String namespace = Json.text(subject.path("namespace"));
        return namespace.equals(home)
                        || (namespace.isEmpty() && binding.namespace().equals(home))
                ? Permission.OPERATOR
                : kind + " " + new Key(namespace, name);
    }

    private void addRole(Key role, Right.Reach reach) {
        String named = (role.namespace().isEmpty() ? "ClusterRole " : "Role ") + role.name();
        roles.rulesOf(role)
                .ifPresentOrElse(
                        rules -> add(rules, reach),
                        () -> rights.add(new Right(reach, Right.Kind.UNKNOWN_ROLE, "", named, "", "*")));
    }

    private void add(List<PolicyRule> rules, Right.Reach reach) {
        for (PolicyRule rule : rules) {
            counted += Right.countIn(rule);
            if (counted > MOST_RIGHTS) {
                throw new InputException(
                        "its RBAC rules grant more than " + MOST_RIGHTS
                                + " combinations of verb, resource and namespace, which is too many to compare; read them yourself");
            }
            rights.addAll(Right.in(rule, reach));
        }
    }

    private static Right.Reach operatorIn(String namespace) {
        return new Right.Reach(Permission.OPERATOR, namespace);
    }
}
