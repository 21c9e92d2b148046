package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Selects the target namespaces of the operators in its own namespace. */
public record OperatorGroup(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE = ApiType.namespaced("operators.coreos.com/v1", "OperatorGroup", "operatorgroups");

    public static OperatorGroup of(ObjectNode json) {
        return new OperatorGroup(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    /** Whether its status says that it targets every namespace. */
    public boolean isGlobal() {
        return status.namespaces.contains("");
    }

    public boolean targets(String namespace) {
        return isGlobal() || status.namespaces.contains(namespace);
    }

    /** The ServiceAccount whose permissions its installs use, if it names one. */
    public Optional<ObjectKey> serviceAccount() {
        return spec.serviceAccountName.isEmpty()
                ? Optional.empty()
                : Optional.of(new ObjectKey(namespace(), spec.serviceAccountName));
    }

    public boolean failsForward() {
        return spec.upgradeStrategy.equals("TechPreviewUnsafeFailForward");
    }

    public record Spec(
            @CrdFieldDescription(
                    "The target namespaces. If neither this nor a selector is set, all namespaces are targeted.")
            List<String> targetNamespaces,

            @CrdFieldDescription("Selects the target namespaces by label. Ignored if targetNamespaces is set.")
            @Nullable
            ObjectNode selector,

            @CrdFieldDescription("The ServiceAccount whose permissions are used for installs in this namespace.")
            String serviceAccountName,

            @CrdFieldDescription("If true, the annotation olm.providedAPIs is never changed.")
            boolean staticProvidedAPIs,

            @CrdFieldDescription("Default, or TechPreviewUnsafeFailForward to upgrade past a failed release.")
            String upgradeStrategy) {}

    public record Status(
            @CrdFieldDescription("The target namespaces. A single empty string means all namespaces.")
            List<String> namespaces,

            @Nullable ObjectReference serviceAccountRef,
            List<Condition> conditions,
            @CrdRequiredField String lastUpdated) {}
}
