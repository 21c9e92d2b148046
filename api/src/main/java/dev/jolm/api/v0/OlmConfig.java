package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cluster-wide settings. Only the object named {@code cluster} is used. */
public record OlmConfig(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE = ApiType.clusterScoped("operators.coreos.com/v1", "OLMConfig", "olmconfigs");

    public static OlmConfig of(ObjectNode json) {
        return new OlmConfig(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    public record Spec(@Nullable Features features) {}

    public record Features(
            @CrdFieldDescription(
                    "If true, the ClusterServiceVersions of operators that target all namespaces are not copied into each namespace.")
            boolean disableCopiedCSVs,

            @CrdFieldDescription("Has no effect: the package API reflects catalog changes immediately.")
            String packageServerSyncInterval) {}

    public record Status(List<Condition> conditions) {}
}
