package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.OwnerReference;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.engine.rbac.RbacObjectHelpers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Renders a CSV's OperatorCondition, and the RBAC that lets the operator update it. */
public final class OperatorConditionRenderer {
    private static final String GROUP = OperatorCondition.TYPE.gvk().group();

    private OperatorConditionRenderer() {}

    /** The OperatorCondition, its Role and its RoleBinding. */
    public static List<KubeObject> all(ClusterServiceVersion csv) {
        ObjectNode condition = condition(csv);
        return Stream.concat(Stream.of(condition), rbac(OperatorCondition.of(condition)).stream())
                .map(KubeObject::new)
                .toList();
    }

    /** The parts of the OperatorCondition that jolm writes. */
    public static ObjectNode condition(ClusterServiceVersion csv) {
        List<String> accounts = Stream.concat(
                        csv.spec().clusterPermissions().stream(), csv.spec().permissions().stream())
                .map(CsvSpec.Permission::serviceAccountName)
                .filter(name -> !name.isEmpty())
                .toList();
        List<String> deployments =
                csv.spec().deployments().stream().map(CsvSpec.Deployment::name).toList();
        ObjectNode condition =
                OwnerReference.controlling(csv).addTo(OperatorCondition.TYPE.newObject(csv.namespace(), csv.name()));
        condition.set(
                "spec",
                Json.tree(new OperatorCondition.Spec(
                        deployments, accounts.isEmpty() ? List.of("default") : accounts, List.of(), List.of())));
        return OperatorComponentLabel.inherit(csv, condition);
    }

    /** The Role and its RoleBinding. */
    public static List<ObjectNode> rbac(OperatorCondition condition) {

        CsvSpec.PolicyRule rule = RbacObjectHelpers.rule(
                List.of("get", "update", "patch"), GROUP, OperatorCondition.TYPE.plural(), condition.name());
        return List.of(
                RbacObjectHelpers.withRules(owned(BuiltInTypes.ROLE, condition), List.of(rule)),
                RbacObjectHelpers.bind(
                        owned(BuiltInTypes.ROLE_BINDING, condition),
                        BuiltInTypes.ROLE,
                        condition.name(),
                        condition.spec().serviceAccounts().stream()
                                .map(account -> RbacObjectHelpers.serviceAccount(null, account))
                                .toList()));
    }

    /** The status, which mirrors the conditions that the operator currently reports. */
    public static OperatorCondition.Status status(OperatorCondition condition) {
        Map<String, Condition> byType = new LinkedHashMap<>();
        condition.spec().conditions().forEach(said -> byType.put(said.type(), said.observedAt(condition.generation())));
        return new OperatorCondition.Status(List.copyOf(byType.values()));
    }

    private static ObjectNode owned(ApiType type, OperatorCondition condition) {
        return Labels.managed(
                OwnerReference.controlling(condition).addTo(type.newObject(condition.namespace(), condition.name())));
    }
}
