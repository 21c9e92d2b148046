package dev.jolm.planner.group;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.Labels;
import dev.jolm.model.OwnerReference;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.Condition;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.model.api.OperatorCondition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A CSV's OperatorCondition, and what lets its operator write it. */
public final class ConditionObjects {
    private static final String GROUP = OperatorCondition.TYPE.gvk().group();

    private ConditionObjects() {}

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
        return ComponentLabel.inherit(csv, condition);
    }

    /** The Role and its RoleBinding. */
    public static List<ObjectNode> access(OperatorCondition condition) {
        ObjectNode role = owned(Types.ROLE, condition);
        role.putArray("rules")
                .add(Rbac.rule(
                        List.of("get", "update", "patch"), GROUP, OperatorCondition.TYPE.plural(), condition.name()));
        ObjectNode binding =
                owned(Types.ROLE_BINDING, condition).set("roleRef", Rbac.roleRef(Types.ROLE, condition.name()));
        ArrayNode subjects = binding.putArray("subjects");
        condition
                .spec()
                .serviceAccounts()
                .forEach(account -> subjects.addObject()
                        .put("kind", Types.SERVICE_ACCOUNT.kind())
                        .put("name", account));
        return List.of(role, binding);
    }

    /** What the operator has said, and nothing that it has withdrawn. */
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
