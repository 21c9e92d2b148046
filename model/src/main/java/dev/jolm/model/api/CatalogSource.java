package dev.jolm.model.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.crd.Doc;
import dev.jolm.model.crd.Required;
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

    /** Whether its image is to be pulled by a node, and never by the manager. */
    public boolean runsAsPod() {
        return annotation(Labels.JOLM_PREFIX + "run-as-pod").equals(Optional.of("true"));
    }

    public boolean isIn(CatalogConnectionState state) {
        return status.connectionState != null && status.connectionState.lastObservedState.equals(state.name());
    }

    public record Spec(
            @Required @Doc("grpc, with an image or an address; or configmap (also spelt internal).")
            String sourceType,

            @Doc("The catalog image.") String image,

            @Doc("host:port of a running catalog server. It takes precedence over image.")
            String address,

            @Doc("The ConfigMap in this namespace that holds the catalog.")
            String configMap,

            @Doc("Among catalogs that offer a dependency, the higher priority wins.")
            long priority,

            @Doc("Pull secrets in this namespace, for the catalog image and its bundle images.")
            List<String> secrets,

            @Doc("How new content of the image is found.") @Nullable
            UpdateStrategy updateStrategy,

            @Doc("Settings for a catalog image, most of which concern a pod that serves it.") @Nullable
            PodConfig grpcPodConfig,

            @Doc("Name to show to people.") String displayName,
            @Doc("Description to show to people.") String description,
            @Doc("Who publishes the catalog.") String publisher,
            @Nullable Icon icon) {}

    public record UpdateStrategy(@Nullable RegistryPoll registryPoll) {}

    public record RegistryPoll(
            @Doc("Time between checks of the image's digest, such as 10m or 1h.")
            String interval) {}

    public record PodConfig(
            Map<String, String> nodeSelector,
            List<ObjectNode> tolerations,
            @Nullable ObjectNode affinity,
            String priorityClassName,
            @Doc("legacy or restricted.") String securityContextConfig,
            @Nullable JsonNode memoryTarget,

            @Doc("Where in the image the catalog lies, if no label says so.") @Nullable
            ExtractContent extractContent) {}

    public record ExtractContent(@Required String catalogDir, String cacheDir) {}

    public record Status(
            @Doc("Why the catalog cannot be read; empty when it can.")
            String reason,

            @Doc("The cause and its remedy.") String message,
            @Nullable ConnectionState connectionState,
            @Nullable RegistryService registryService,
            @Nullable ConfigMapReference configMapReference,

            @Doc("When the image's digest was last checked.")
            String latestImageRegistryPoll,

            List<Condition> conditions) {}

    public record ConnectionState(
            String address,
            String lastConnect,

            @Required @Doc("READY once the catalog has been read; else CONNECTING or TRANSIENT_FAILURE.")
            String lastObservedState) {}

    public record RegistryService(
            String protocol, String serviceName, String serviceNamespace, String port, String createdAt) {}

    public record ConfigMapReference(
            @Required String name,
            @Required String namespace,
            String uid,
            String resourceVersion,
            String lastUpdateTime) {}
}
