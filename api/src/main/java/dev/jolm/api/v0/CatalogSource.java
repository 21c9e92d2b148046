package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Problem;
import dev.jolm.api.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A catalog of operators that Subscriptions can install from. */
public record CatalogSource(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("operators.coreos.com/v1alpha1", "CatalogSource", "catalogsources");

    public static CatalogSource of(ObjectNode json) {
        return new CatalogSource(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    /** Whether its image must be pulled by a node instead of by the manager. */
    public boolean runsAsPod() {
        return annotation(Labels.JOLM_PREFIX + "run-as-pod").equals(Optional.of("true"));
    }

    /** Why it gets no updates, while its last good content is still served. */
    public Optional<Problem> updateFailure() {
        return Optional.of(status().reason())
                .filter(reason -> isIn(CatalogConnectionState.READY)
                        && !List.of("", CatalogSourceReason.InvalidIntervalError.name())
                                .contains(reason))
                .map(reason ->
                        new Problem(reason, "CatalogSource " + key() + " gets no updates: " + status().message()));
    }

    public boolean isIn(CatalogConnectionState state) {
        return status.connectionState != null && status.connectionState.lastObservedState.equals(state.name());
    }

    public record Spec(
            @CrdRequiredField @CrdFieldDescription("grpc, with an image or an address; or configmap (alias: internal).")
            String sourceType,

            @CrdFieldDescription("The catalog image.") String image,

            @CrdFieldDescription("host:port of a running catalog server. It takes precedence over image.")
            String address,

            @CrdFieldDescription("The ConfigMap in this namespace that contains the catalog.")
            String configMap,

            @CrdFieldDescription(
                    "When several catalogs provide a dependency, the one with the highest priority is used.")
            long priority,

            @CrdFieldDescription("Pull secrets in this namespace, for the catalog image and its bundle images.")
            List<String> secrets,

            @CrdFieldDescription("How the image is checked for updates.") @Nullable
            UpdateStrategy updateStrategy,

            @CrdFieldDescription("Settings for a catalog image. Most apply only when a pod serves it.") @Nullable
            PodConfig grpcPodConfig,

            @CrdFieldDescription("Human-readable name.") String displayName,

            @CrdFieldDescription("Human-readable description.")
            String description,

            @CrdFieldDescription("Publisher of the catalog.")
            String publisher,

            @Nullable Icon icon) {}

    public record UpdateStrategy(@Nullable RegistryPoll registryPoll) {}

    public record RegistryPoll(
            @CrdFieldDescription("Time between checks of the image's digest, such as 10m or 1h.")
            String interval) {}

    public record PodConfig(
            Map<String, String> nodeSelector,
            List<ObjectNode> tolerations,
            @Nullable ObjectNode affinity,
            String priorityClassName,
            @CrdFieldDescription("legacy or restricted.") String securityContextConfig,
            @Nullable JsonNode memoryTarget,

            @CrdFieldDescription("Location of the catalog in the image, if no image label specifies it.") @Nullable
            ExtractContent extractContent) {}

    public record ExtractContent(@CrdRequiredField String catalogDir, String cacheDir) {}

    public record Status(
            @CrdFieldDescription("Why the catalog cannot be read; empty when it can.")
            String reason,

            @CrdFieldDescription("The cause of the problem and how to fix it.")
            String message,

            @Nullable ConnectionState connectionState,
            @Nullable RegistryService registryService,
            @Nullable ConfigMapReference configMapReference,

            @CrdFieldDescription("When the image's digest was last checked.")
            String latestImageRegistryPoll,

            List<Condition> conditions) {}

    public record ConnectionState(
            String address,
            String lastConnect,

            @CrdRequiredField
            @CrdFieldDescription("READY once the catalog has been loaded; otherwise CONNECTING or TRANSIENT_FAILURE.")
            String lastObservedState) {}

    public record RegistryService(
            String protocol, String serviceName, String serviceNamespace, String port, String createdAt) {}

    public record ConfigMapReference(
            @CrdRequiredField String name,
            @CrdRequiredField String namespace,
            String uid,
            String resourceVersion,
            String lastUpdateTime) {}
}
