package dev.jolm.manager.v0.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.control.Requeue;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;
import java.time.Duration;
import java.util.List;

/**
 * Moves managedFields entries from versions that a CRD no longer has to a served version. Server-side apply fails on an
 * object that still refers to a removed version.
 */
record ManagedFieldsVersionMigrator(OlmCaches olm, KubeClient kube, ObjectWriter writer, Crd crd) {
    /** @throws InputException if an object cannot be written, with the cause and the remedy */
    Requeue run() {
        if (StorageMigrator.isAllowed(olm, crd)) {
            crd.preferredVersion().map(crd::type).ifPresent(this::cleanAll);
        }
        CrdVersionPatcher.send(
                writer, crd, crd.withAnnotation(Crd.REMOVED_VERSIONS, null).withAnnotation(Crd.STORAGE_PROBLEM, null));
        return Requeue.after(Duration.ZERO);
    }

    private void cleanAll(ApiType type) {
        try {
            kube.forEach(type, ListOptions.ALL.onlyMetadata(), object -> clean(type, object));
        } catch (ApiException e) {
            if (e.code() == 0 || e.isConflict() || e.isNotFound()) {
                throw e;
            }
            throw new InputException(
                    "the managedFields of its objects refer to removed versions and cannot be updated: "
                            + CustomResourceReader.describe(e)
                            + "; fix the object, or the webhook or policy that rejects it",
                    e);
        }
    }

    private void clean(ApiType type, KubeObject object) {
        List<ObjectNode> entries = Json.items(object.metadata().path("managedFields"))
                .map(JsonNode::<ObjectNode>deepCopy)
                .toList();
        List<ObjectNode> stale = entries.stream()
                .filter(entry ->
                        !crd.has(Gvk.of(entry.path("apiVersion").asText(), "").version()))
                .toList();
        if (!stale.isEmpty()) {
            stale.forEach(entry -> entry.put("apiVersion", type.gvk().apiVersion()));
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("resourceVersion", object.resourceVersion())
                    .set("managedFields", Json.tree(entries));
            kube.metadataResponses().patch(type, object.key(), patch);
        }
    }
}
