package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.List;

/** Lets a running operator report whether it can be upgraded. */
public record OperatorCondition(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("operators.coreos.com/v2", "OperatorCondition", "operatorconditions");

    public static OperatorCondition of(ObjectNode json) {
        return new OperatorCondition(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    public record Spec(
            @CrdFieldDescription("The operator's Deployments.")
            List<String> deployments,

            @CrdFieldDescription("The ServiceAccounts that may write this object.")
            List<String> serviceAccounts,

            @CrdFieldDescription("Written by the operator. Upgradeable=False blocks its upgrade.")
            List<Condition> conditions,

            @CrdFieldDescription("Written by an administrator; they take precedence over the operator's.")
            List<Condition> overrides) {}

    public record Status(List<Condition> conditions) {}
}
