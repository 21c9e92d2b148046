package dev.jolm.engine.rbac;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CsvSpec.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Builds and reads the parts of roles and bindings. Rules use the CSV's record type, because hashes depend on its field
 * order.
 */
public final class RbacObjectHelpers {
    public static final String GROUP = BuiltInTypes.ROLE.gvk().group();
    public static final List<String> READ = List.of("get", "list", "watch");
    /** The fields of roles and bindings that decide who may do what. */
    public static final List<String> PERMISSION_FIELDS = List.of("rules", "aggregationRule", "roleRef", "subjects");

    /** fabric8's RoleRef orders its fields differently, which would change the hash labels of bindings. */
    private record RoleRef(String apiGroup, String kind, String name) {}

    private RbacObjectHelpers() {}

    public static PolicyRule rule(List<String> verbs, String group, String resource, String... names) {
        return new PolicyRule(verbs, List.of(group), List.of(resource), List.of(names), List.of());
    }

    /** Sets the rules of a Role or ClusterRole. */
    public static ObjectNode withRules(ObjectNode role, List<PolicyRule> rules) {
        return role.set("rules", Json.tree(rules));
    }

    /** Sets the role and subjects of a RoleBinding or ClusterRoleBinding. */
    public static ObjectNode bind(ObjectNode binding, ApiType roleType, String role, List<Subject> subjects) {
        binding.set("roleRef", Json.tree(new RoleRef(GROUP, roleType.kind(), role)));
        return binding.set("subjects", Json.tree(subjects));
    }

    /** Binds a role to one ServiceAccount. */
    public static ObjectNode bind(ObjectNode binding, ApiType roleType, String role, ObjectKey account) {
        return bind(binding, roleType, role, List.of(serviceAccount(account.namespace(), account.name())));
    }

    /** @param namespace null for the binding's namespace */
    public static Subject serviceAccount(@Nullable String namespace, String name) {
        return new Subject(null, BuiltInTypes.SERVICE_ACCOUNT.kind(), name, namespace);
    }

    public static List<PolicyRule> rules(Resource role) {
        return items(role, "rules", PolicyRule.class);
    }

    public static List<Subject> subjects(Resource binding) {
        return items(binding, "subjects", Subject.class);
    }

    /** The ServiceAccount that a subject names, directly or by its user name. */
    public static Optional<ObjectKey> account(JsonNode subject, String bindingNamespace) {
        String name = subject.path("name").asText();
        List<String> user = List.of(name.split(":", -1));
        return switch (subject.path("kind").asText()) {
            case "ServiceAccount" ->
                Optional.of(new ObjectKey(subject.path("namespace").asText(bindingNamespace), name));
            case "User" ->
                name.startsWith("system:serviceaccount:") && user.size() == 4
                        ? Optional.of(new ObjectKey(user.get(2), user.get(3)))
                        : Optional.empty();
            default -> Optional.empty();
        };
    }

    /** The role that a binding refers to. A ClusterRole's key has no namespace. */
    public static ObjectKey roleOf(Resource binding) {
        boolean local = binding.text("/roleRef/kind").equals(BuiltInTypes.ROLE.kind());
        return new ObjectKey(local ? binding.namespace() : "", binding.text("/roleRef/name"));
    }

    private static <T> List<T> items(Resource object, String field, Class<T> type) {
        String path = object.describe() + ": " + field;
        return Json.items(object.json().path(field))
                .map(item -> Json.bind(item, type, path))
                .toList();
    }
}
