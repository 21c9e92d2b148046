package dev.jolm.manager.v0.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Crd;
import dev.jolm.api.Resource;
import dev.jolm.engine.crd.CrdConversionWebhookEditor;
import dev.jolm.engine.crd.StorageMigrationProgress;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.write.ObjectWriter;
import dev.jolm.manager.cluster.OlmCaches;

/**
 * Sets and removes the conversion webhook of a live CRD. Each call throws a conflict if the CRD's writer or webhook has
 * changed.
 */
public record ConversionWebhookPatcher(OlmCaches olm, KubeClient kube, ObjectWriter writer) {
    /** The progress of a webhook's removal. */
    public enum Removal {
        DONE,
        /** Objects are being migrated, which needs the webhook. */
        MIGRATING,
        /** The migration is failing, so the webhook stays and requests that need it fail. */
        BLOCKED,
        /** Like {@link #BLOCKED}, because migration is disabled. */
        MIGRATION_DISABLED
    }

    public void set(Resource cached, JsonNode conversion) {
        Crd live = read(cached);
        CrdVersionPatcher.send(writer, live, CrdConversionWebhookEditor.withWebhook(live, conversion));
    }

    /** Replaces the CAs that the API server trusts for the webhook. */
    public void setCaBundle(Resource cached, String caBundle) {
        Crd live = read(cached);
        ObjectNode conversion = live.conversion().deepCopy();
        conversion.withObject("/webhook/clientConfig").put("caBundle", caBundle);
        CrdVersionPatcher.send(writer, live, live.withConversion(conversion));
    }

    /** Removes the webhook once no stored object needs it, starting a migration first if necessary. */
    public Removal remove(Resource cached) {
        if (StorageMigrationProgress.of(cached).isPresent()) {
            return cached.annotation(Crd.STORAGE_PROBLEM).isPresent() ? Removal.BLOCKED : Removal.MIGRATING;
        }
        Crd live = read(cached);
        if (!CrdConversionWebhookEditor.needsWebhookToRead(live, live.storageVersion())) {
            CrdVersionPatcher.send(writer, live, CrdConversionWebhookEditor.withoutWebhook(live));
            return Removal.DONE;
        }
        if (!StorageMigrator.isAllowed(olm, live)) {
            if (!StorageMigrationProgress.isDisabledBy(live)) {
                // Recorded on the CRD, because the CSV with this setting is about to be deleted.
                CrdVersionPatcher.send(writer, live, live.withAnnotation(Crd.MIGRATION_SKIPPED, "true"));
            }
            return Removal.MIGRATION_DISABLED;
        }
        CrdVersionPatcher.send(writer, live, StorageMigrationProgress.start(live));
        return Removal.MIGRATING;
    }

    /** The cache holds no schemas. */
    private Crd read(Resource cached) {
        return kube.get(BuiltInTypes.CRD, cached.key())
                .map(Crd::of)
                .filter(live -> SharedOwnershipMetadata.writer(live).equals(SharedOwnershipMetadata.writer(cached))
                        && live.conversion().equals(Crd.of(cached).conversion()))
                .orElseThrow(() -> ApiException.conflict(cached.describe() + " has just changed"));
    }
}
