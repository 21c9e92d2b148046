package dev.jolm.manager.v0.crd;

import dev.jolm.api.ApiType;
import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.crd.CrdSchemaDiff;
import dev.jolm.engine.crd.PrunedFieldFinder;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Optional;

/** Rewrites one object in the storage version, unless that would lose a value. */
final class CustomResourceMigrator {
    private static final int VALUES_NAMED = 3;

    private final KubeClient kube;
    private final Crd crd;
    private final StorageMigrationProgress migration;
    private final ApiType target;
    private final List<String> versionsAtRisk;

    CustomResourceMigrator(KubeClient kube, Crd crd, StorageMigrationProgress migration) {
        this.kube = kube;
        this.crd = crd;
        this.migration = migration;
        this.target = crd.type(migration.to());
        this.versionsAtRisk = crd.storedVersions().stream()
                .filter(version -> !version.equals(migration.to()) && crd.serves(version))
                .filter(version -> crd.hasWebhook()
                        || !CrdSchemaDiff.lostFields(crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                                .isEmpty())
                .toList();
    }

    /** @throws InputException if the object cannot be migrated, with the cause and the remedy */
    void rewrite(ObjectKey key) {
        String object = target.kind() + " " + key;
        try {
            for (String version : versionsAtRisk) {
                List<String> lost = lostValues(key, version);
                if (!lost.isEmpty()) {
                    throw new InputException(migration.to() + " would drop values of " + object + " ("
                            + UntrustedTextFormatter.oneLine(UntrustedTextFormatter.list(lost, VALUES_NAMED))
                            + "); remove or move those values");
                }
            }
            // An empty patch changes nothing, so it cannot undo another client's write.
            kube.metadataResponses().patch(target, key, Json.object());
        } catch (ApiException e) {
            if (e.code() == 0 || e.isConflict()) {
                throw e;
            }
            if (!e.isNotFound()) {
                throw new InputException(
                        "the API server rejects writing " + object + ": " + CustomResourceReader.describe(e)
                                + "; fix the object, or the webhook or policy that rejects it",
                        e);
            }
        }
    }

    private List<String> lostValues(ObjectKey key, String version) {
        KubeObject object = readIfStoredIn(version, key).orElse(null);
        if (object == null) {
            return List.of();
        }
        if (!crd.hasWebhook()) {
            return PrunedFieldFinder.losses(
                            object.json(), crd.pruningSchema(version), crd.pruningSchema(migration.to()))
                    .stream()
                    .filter(loss -> !loss.isStatus())
                    .map(PrunedFieldFinder.Loss::path)
                    .toList();
        }
        try {
            return new CustomResourceReader(kube, crd).dryRunConversion(version, object);
        } catch (ApiException e) {
            if (e.isConflict()) {
                // Another client has just written it, which converted it.
                return List.of();
            }
            if (e.code() == 0 || e.code() == 429) {
                throw e;
            }
            throw new InputException(
                    object.describe() + " cannot be checked for data loss: a dry run in version " + version
                            + " fails: " + CustomResourceReader.describe(e)
                            + "; fix the conversion webhook, or the webhook or policy that rejects the object",
                    e);
        }
    }

    /** Empty only if the object was deleted or is known to be stored in another version. */
    private Optional<KubeObject> readIfStoredIn(String version, ObjectKey key) {
        try {
            Optional<KubeObject> object = kube.get(crd.type(version), key);
            if (object.isEmpty() && kube.get(target, key).isPresent()) {
                throw ApiException.conflict("version " + version + " of " + crd.describe() + " is not served yet");
            }
            return object;
        } catch (ApiException e) {
            // Reading an object in its stored version calls no webhook.
            if (e.code() == 500 && e.getMessage().contains("conversion webhook")) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
