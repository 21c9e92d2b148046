package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the objects that make up an installed operator. */
public record Operator(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE = ApiType.clusterScoped("operators.coreos.com/v1", "Operator", "operators");

    public static Operator of(ObjectNode json) {
        return new Operator(json, new Spec(), Json.bind(json.path("status"), Status.class, "status"));
    }

    public record Spec() {}

    public record Status(@Nullable Components components) {}

    public record Components(
            @CrdRequiredField @CrdFieldDescription("Selects the components.")
            ObjectNode labelSelector,

            List<Component> refs) {}

    public record Component(
            String apiVersion, String kind, String namespace, String name, List<ComponentCondition> conditions) {}

    public record ComponentCondition(
            @CrdRequiredField String type,
            @CrdRequiredField String status,
            String reason,
            String message,
            String lastUpdateTime,
            String lastTransitionTime) {}
}
