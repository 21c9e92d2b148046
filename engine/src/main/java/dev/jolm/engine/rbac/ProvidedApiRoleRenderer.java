package dev.jolm.engine.rbac;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The ClusterRoles that give a cluster's admins, editors and viewers access to the APIs that operators provide. */
public final class ProvidedApiRoleRenderer {
    private static final String CRD_VIEW = "crdview";

    private ProvidedApiRoleRenderer() {}

    /**
     * An API that a CSV owns.
     *
     * @param stem the prefix of its role names
     * @param definedBy the kind of the object that defines it: a CRD or an APIService
     * @param definition that object's name
     */
    public record Api(String stem, Gvk gvk, String plural, ApiType definedBy, String definition) {}

    public static List<Api> apis(ClusterServiceVersion csv) {
        return Stream.concat(
                        csv.spec().ownedCrds().stream()
                                .map(crd -> new Api(
                                        crd.name() + "-" + crd.version(),
                                        crd.gvk(),
                                        crd.name().split("\\.", 2)[0],
                                        BuiltInTypes.CRD,
                                        crd.name())),
                        csv.spec().ownedApiServices().stream()
                                .map(api -> new Api(
                                        api.name() + "-" + api.version(),
                                        api.gvk(),
                                        api.name(),
                                        BuiltInTypes.API_SERVICE,
                                        api.version() + "." + api.group())))
                // Otherwise any bundle could give every namespace admin access to jolm's own API.
                .filter(api -> !api.gvk()
                        .group()
                        .equals(ClusterServiceVersion.TYPE.gvk().group()))
                .toList();
    }

    /** The API prefix of a ClusterRole with this name. */
    public static String stem(String roleName) {
        return roleName.substring(0, Math.max(0, roleName.lastIndexOf('-')));
    }

    /**
     * The roles with one name prefix. Aggregated APIs in different API groups can share a prefix, and so share its
     * roles.
     *
     * @param definitions each API with the object that defines it, which owns the roles
     */
    public static List<ObjectNode> of(String stem, Map<Api, Resource> definitions) {
        List<ObjectNode> roles = new ArrayList<>();
        for (AccessLevel level : AccessLevel.values()) {
            roles.add(role(
                    stem + "-" + level,
                    level,
                    definitions,
                    api -> RbacObjectHelpers.rule(level.verbs(), api.gvk.group(), api.plural)));
        }
        if (definitions.keySet().stream().allMatch(api -> api.definedBy.equals(BuiltInTypes.CRD))) {
            roles.add(role(
                    stem + "-" + CRD_VIEW,
                    AccessLevel.VIEW,
                    definitions,
                    api -> RbacObjectHelpers.rule(
                            List.of("get"),
                            BuiltInTypes.CRD.gvk().group(),
                            BuiltInTypes.CRD.plural(),
                            api.definition)));
        }
        return roles;
    }

    private static ObjectNode role(
            String name, AccessLevel level, Map<Api, Resource> definitions, Function<Api, CsvSpec.PolicyRule> rule) {
        ObjectNode role = Labels.managed(BuiltInTypes.CLUSTER_ROLE.newObject("", name));
        ObjectNode labels =
                role.withObject("/metadata/labels").put(RbacObjectHelpers.GROUP + "/aggregate-to-" + level, "true");
        definitions.keySet().forEach(api -> labels.put(level.aggregationLabel(api.gvk), "true"));
        RbacObjectHelpers.withRules(
                role, definitions.keySet().stream().map(rule).distinct().toList());
        definitions.values().stream().map(OwnerReference::plain).distinct().forEach(owner -> owner.addTo(role));
        return role;
    }
}
