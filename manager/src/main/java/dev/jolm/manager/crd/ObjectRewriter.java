package dev.jolm.manager.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.planner.crd.ConvertedValues;
import dev.jolm.planner.crd.Crd;
import dev.jolm.planner.crd.Pruning;
import dev.jolm.planner.crd.StorageMigration;
import java.util.List;
import java.util.Optional;

/** Has the API server store one object again, in the storage version, unless that would lose a value. */
final class ObjectRewriter {
    private static final int VALUES_NAMED = 3;

    private final Kube kube;
    private final Crd crd;
    private final StorageMigration migration;
    private final ApiType target;
    private final List<String> versionsAtRisk;

    ObjectRewriter(Kube kube, Crd crd, StorageMigration migration) {
        this.kube = kube;
        this.crd = crd;
        this.migration = migration;
        this.target = crd.type(migration.to());
        this.versionsAtRisk = crd.storedVersions().stream()
                .filter(version -> !version.equals(migration.to()) && crd.serves(version))
                .filter(version -> crd.hasWebhook()
                        || !Pruning.missingFields(crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                                .isEmpty())
                .toList();
    }

    /** Server-side apply fails on an object whose managed fields name a version that its CRD no longer has. */
    static boolean namesRemovedVersion(Resource object, StorageMigration migration) {
        return Json.items(object.metadata().path("managedFields"))
                .anyMatch(entry -> migration.removed().contains(versionOf(entry)));
    }

    /** @throws InputException if the object cannot be migrated, with the cause and the remedy */
    void rewrite(Key key, boolean namesRemovedVersion) {
        String object = target.kind() + " " + key;
        try {
            for (String version : versionsAtRisk) {
                List<String> lost = lostValues(key, version);
                if (!lost.isEmpty()) {
                    throw new InputException(migration.to() + " would drop values of " + object + " ("
                            + Text.oneLine(Text.list(lost, VALUES_NAMED)) + "); remove or move those values");
                }
            }
            if (!namesRemovedVersion || !moveManagedFields(key)) {
                // An empty patch changes nothing, and cannot undo another client's write.
                kube.brief().patch(target, key, Json.object());
            }
        } catch (ApiException e) {
            if (e.code() == 0 || e.isConflict()) {
                throw e;
            }
            if (!e.isNotFound()) {
                throw new InputException(
                        "the API server does not let " + object + " be written: " + CustomResources.describe(e)
                                + "; fix the object, or what rejects it",
                        e);
            }
        }
    }

    private List<String> lostValues(Key key, String version) {
        ApiType source = crd.type(version);
        if (!crd.hasWebhook()) {
            return kube.get(source, key).stream()
                    .flatMap(object ->
                            Pruning.losses(object.json(), crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                                    .stream())
                    .filter(loss -> !loss.isStatus())
                    .map(Pruning.Loss::path)
                    .toList();
        }
        try {
            // A dry run converts the object to the storage version and back.
            return kube.get(source, key)
                    .map(object -> ConvertedValues.lostInRoundTrip(
                            object, kube.dryRun().patch(source, key, unchanged(object))))
                    .orElse(List.of());
        } catch (ApiException e) {
            // It was just written, or the webhook is down and it is stored in the new version already; else the patch
            // fails too.
            if (e.isConflict() || e.code() == 500) {
                return List.of();
            }
            throw e;
        }
    }

    /** Gives the fields of removed versions to the storage version, or drops them where the webhook may have renamed them. */
    private boolean moveManagedFields(Key key) {
        Optional<KubeObject> object = kube.get(target, key);
        if (object.isEmpty()) {
            return true;
        }
        ArrayNode entries = Json.array();
        for (JsonNode entry : object.get().metadata().path("managedFields")) {
            String version = versionOf(entry);
            if (!migration.removed().contains(version)) {
                entries.add(entry);
            } else if (!crd.hasWebhook() || !crd.schemasDiffer(version, migration.to())) {
                entries.add(entry.<ObjectNode>deepCopy()
                        .put("apiVersion", target.gvk().apiVersion()));
            }
        }
        ObjectNode patch = unchanged(object.get());
        // An empty list would leave them as they are, and one empty entry clears them.
        patch.withObject("/metadata").set("managedFields", entries.isEmpty() ? entries.add(Json.object()) : entries);
        try {
            kube.brief().patch(target, key, patch);
            return true;
        } catch (ApiException e) {
            if (e.isConflict()) {
                return false;
            }
            throw e;
        }
    }

    private static ObjectNode unchanged(Resource object) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("resourceVersion", object.resourceVersion());
        return patch;
    }

    private static String versionOf(JsonNode managedFields) {
        return Gvk.of(managedFields.path("apiVersion").asText(), "").version();
    }
}
