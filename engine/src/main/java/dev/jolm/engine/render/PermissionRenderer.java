package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.rbac.CsvRoleWithBindings;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Renders the ServiceAccounts, roles and bindings for a CSV's {@code permissions} and {@code clusterPermissions}, with
 * the names that upstream OLM uses.
 */
final class PermissionRenderer {

    private static final int MAX_NAME_LENGTH = 63;

    private PermissionRenderer() {}

    /** ServiceAccounts come first. The caller adds owner references, because the CSV may not exist yet. */
    static List<ObjectNode> render(ClusterServiceVersion csv, InstallTarget target) {
        Set<ObjectNode> objects = new LinkedHashSet<>();
        Stream.concat(csv.spec().permissions().stream(), csv.spec().clusterPermissions().stream())
                .map(CsvSpec.Permission::serviceAccountName)
                .filter(account -> !account.equals("default"))
                .forEach(account ->
                        objects.add(Labels.managed(BuiltInTypes.SERVICE_ACCOUNT.newObject(csv.namespace(), account))));
        for (CsvSpec.Permission permission : csv.spec().permissions()) {
            String name = name(
                    csv.name() + "-" + permission.serviceAccountName(),
                    Json.object().put("name", csv.name()),
                    permission);
            objects.addAll(grant(target, permission, name, BuiltInTypes.ROLE, BuiltInTypes.ROLE_BINDING));
        }
        for (CsvSpec.Permission permission : csv.spec().clusterPermissions()) {
            String name = name(
                    csv.name(), Json.object().put("name", csv.name()).put("namespace", csv.namespace()), permission);
            objects.addAll(
                    grant(target, permission, name, BuiltInTypes.CLUSTER_ROLE, BuiltInTypes.CLUSTER_ROLE_BINDING));
        }
        return List.copyOf(objects);
    }

    private static List<ObjectNode> grant(
            InstallTarget target, CsvSpec.Permission permission, String name, ApiType roleType, ApiType bindingType) {
        ObjectNode role = RbacObjectHelpers.withRules(
                target.addOwnerLabels(roleType.newObject(target.namespace(), name)), permission.rules());
        role.withObject("/metadata/labels")
                .put(CsvRoleWithBindings.HASH, Hashes.sha224Base62(hashedText(role.path("rules"))));

        ObjectNode binding = target.addOwnerLabels(bindingType.newObject(target.namespace(), name));
        RbacObjectHelpers.bind(
                binding, roleType, name, new ObjectKey(target.namespace(), permission.serviceAccountName()));
        ObjectNode bound = Json.object().set("RoleRef", binding.get("roleRef"));
        bound.set("Subjects", binding.get("subjects"));
        binding.withObject("/metadata/labels").put(CsvRoleWithBindings.HASH, Hashes.sha224Base62(hashedText(bound)));
        return List.of(role, binding);
    }

    private static String name(String base, ObjectNode identity, CsvSpec.Permission permission) {
        String hash = Hashes.sha224Base62(hashedText(identity.set("permission", Json.tree(permission))) + "\n");
        boolean fits = base.length() + hash.length() <= MAX_NAME_LENGTH;
        return (fits ? base : base.substring(0, MAX_NAME_LENGTH - 1 - hash.length())) + "-" + hash;
    }

    /** The generated names depend on this exact serialisation, which escapes HTML characters. */
    private static String hashedText(JsonNode value) {
        return value.toString().replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026");
    }
}
