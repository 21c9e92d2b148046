package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.OperatorCondition;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The admission policy that prevents an operator from changing an administrator's overrides, which RBAC cannot do. */
public final class ConditionOverrideAdmissionPolicy {
    private static final String API = "admissionregistration.k8s.io/v1";

    public static final ApiType POLICY =
            ApiType.clusterScoped(API, "ValidatingAdmissionPolicy", "validatingadmissionpolicies");
    public static final ApiType BINDING =
            ApiType.clusterScoped(API, "ValidatingAdmissionPolicyBinding", "validatingadmissionpolicybindings");
    public static final String NAME = "operatorcondition-overrides.jolm.dev";

    private static final String ACCOUNTS = "%s.?spec.?serviceAccounts.orValue([])";

    // Compares only types and statuses, because a client may serialise the other fields differently when it updates.
    private static final String OVERRIDES = "%s.?spec.?overrides.orValue([]).map(o, o.type + '=' + o.status)";

    private ConditionOverrideAdmissionPolicy() {}

    /** The policy and its binding. They are garbage collected with the OperatorCondition CRD. */
    public static List<ObjectNode> objects(Resource crd) {
        ObjectNode spec = Json.object();
        spec.putArray("matchConditions")
                .addObject()
                .put("name", "by-the-operator")
                .put(
                        "expression",
                        ACCOUNTS.formatted("oldObject")
                                + ".exists(a, request.userInfo.username == 'system:serviceaccount:' + request.namespace + ':' + a)");
        spec.putArray("validations")
                .addObject()
                .put("expression", unchanged(OVERRIDES) + " && " + unchanged(ACCOUNTS))
                .put("reason", "Forbidden")
                .put(
                        "message",
                        "an operator may not change spec.overrides or spec.serviceAccounts; it reports through spec.conditions");
        return onUpdates(NAME, OperatorCondition.TYPE, spec, crd);
    }

    /** A policy that checks updates of one kind, and its binding, both owned by that kind's CRD. */
    static List<ObjectNode> onUpdates(String name, ApiType type, ObjectNode spec, Resource crd) {
        ObjectNode policy = POLICY.newObject("", name).set("spec", spec);

        spec.withArray("/matchConstraints/resourceRules")
                .add(Json.tree(new TreeMap<>(Map.of(
                        "apiGroups", List.of(type.gvk().group()),
                        "apiVersions", List.of(type.gvk().version()),
                        "resources", List.of(type.plural()),
                        "operations", List.of("UPDATE")))));
        ObjectNode binding = BINDING.newObject("", name);
        binding.putObject("spec")
                .put("policyName", name)
                .putArray("validationActions")
                .add("Deny");
        return Stream.of(policy, binding)
                .map(object -> Labels.managed(OwnerReference.plain(crd).addTo(object)))
                .toList();
    }

    private static String unchanged(String field) {
        return field.formatted("object") + " == " + field.formatted("oldObject");
    }
}
