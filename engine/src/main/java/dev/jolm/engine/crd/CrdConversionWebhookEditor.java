package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.upstream.UpstreamOlmDetector;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * Enables and disables a CRD's conversion webhook. Versions with different schemas are never served together without
 * it.
 */
public final class CrdConversionWebhookEditor {
    private static final Set<String> LIFECYCLE_MANAGERS =
            Set.of(Labels.MANAGER_NAME, UpstreamOlmDetector.CSV_CONTROLLER, UpstreamOlmDetector.PLAN_CONTROLLER);

    private CrdConversionWebhookEditor() {}

    /** Returns the CRD with a CSV's webhook, serving the versions that were suspended until it had one. */
    public static Crd withWebhook(Crd crd, JsonNode conversion) {
        Crd wired = crd.withConversion(conversion)
                .withServed(crd.suspendedVersions(), true)
                .withAnnotation(Crd.SUSPENDED_VERSIONS, null)
                .withAnnotation(Crd.MIGRATION_SKIPPED, null);
        return wired.withAnnotation(
                Crd.CONVERSION_SERVICE,
                wired.webhookService().map(ObjectKey::toString).orElse(null));
    }

    /** Returns the CRD without a webhook. All objects must already be stored in the storage version's schema. */
    public static Crd withoutWebhook(Crd crd) {
        return suspending(
                        crd,
                        crd.servedVersions().stream()
                                .filter(version -> schemasDiffer(crd, version, crd.storageVersion()))
                                .toList())
                .withConversion(Json.object().put("strategy", "None"))
                .withAnnotation(Crd.CONVERSION_SERVICE, null)
                .withAnnotation(Crd.MIGRATION_SKIPPED, null)
                .withAnnotation(Crd.STORAGE_PROBLEM, null);
    }

    /** The CRD to write for a release. Its conversion settings and its versions change in a single write. */
    static Crd forRelease(CrdInstallRequest request, Crd live) {
        Crd shipped = request.shipped();
        if (!shipped.hasWebhook() && live.hasWebhook() && (request.converts() || isSetUpByOthers(live))) {
            // The running release keeps converting until the new CSV's pods are running.
            return shipped.withConversion(live.conversion())
                    .withAnnotation(
                            Crd.CONVERSION_SERVICE,
                            live.managedWebhookService()
                                    .map(ObjectKey::toString)
                                    .orElse(null));
        }
        Crd next = forFirstInstall(request);
        if (next.hasWebhook()) {
            return next;
        }
        return suspending(
                next,
                (live.hasWebhook() ? live.versions() : live.suspendedVersions())
                        .stream()
                                .filter(version -> next.serves(version)
                                        && fieldsDiffer(next, version, next.storageVersion())
                                        && !request.ownedVersions().contains(version))
                                .toList());
    }

    /** A webhook without a CA bundle would fail every request that needs conversion. */
    static Crd forFirstInstall(CrdInstallRequest request) {
        return request.csvConversion()
                .map(own -> withWebhook(request.shipped(), own))
                .orElse(request.shipped());
    }

    /**
     * Keeps the current storage version, so that the running release does not depend on a webhook that has not started.
     */
    static Crd keepingStorage(Crd next, String current) {
        return next.hasWebhook() && next.has(current) && !next.storageVersion().equals(current)
                ? next.withAnnotation(Crd.PENDING_STORAGE, next.storageVersion())
                        .withStorageVersion(current)
                : next;
    }

    /**
     * Switches to the pending storage version, and starts the migration that allows the webhook to be removed later.
     */
    public static Crd withStorageMoved(Crd crd, boolean mayMigrate) {
        String pending = crd.pendingStorageVersion().orElse(crd.storageVersion());
        Crd moved = crd.withStorageVersion(pending)
                .withAnnotation(Crd.PENDING_STORAGE, null)
                .withAnnotation(Crd.STORAGE_PROBLEM, null);
        return mayMigrate && needsWebhookToRead(moved, pending) ? StorageMigrationProgress.start(moved) : moved;
    }

    /** Whether objects may be stored in a version that only the webhook can convert to this one. */
    public static boolean needsWebhookToRead(Crd crd, String version) {
        return crd.storedVersions().stream()
                .anyMatch(stored -> !stored.equals(version) && schemasDiffer(crd, stored, version));
    }

    /**
     * Whether conversion may change more than {@code apiVersion}. With preserved unknown fields, the schemas cannot
     * rule that out.
     */
    private static boolean schemasDiffer(Crd crd, String one, String other) {
        return fieldsDiffer(crd, one, other)
                || !new CrdSchemaValidator(crd.schema(one)).validatesSameAs(new CrdSchemaValidator(crd.schema(other)))
                || crd.schema(one).findValues(Crd.PRESERVE_UNKNOWN_FIELDS).stream()
                        .anyMatch(JsonNode::asBoolean);
    }

    /** Whether one of two versions would prune a field of the other. */
    private static boolean fieldsDiffer(Crd crd, String one, String other) {
        return !CrdSchemaDiff.lostFields(crd.schema(one), crd.schema(other)).isEmpty()
                || !CrdSchemaDiff.lostFields(crd.schema(other), crd.schema(one)).isEmpty();
    }

    /** Some operators configure their CRDs' conversion at startup, and a Helm chart may have configured it. */
    private static boolean isSetUpByOthers(Crd live) {
        return live.managedWebhookService().isEmpty()
                && Json.items(live.metadata().path("managedFields"))
                        .filter(entry -> !LIFECYCLE_MANAGERS.contains(
                                entry.path("manager").asText()))
                        .map(entry -> entry.at("/fieldsV1/f:spec/f:conversion/f:webhook/f:clientConfig"))
                        .anyMatch(config -> config.has("f:service") || config.has("f:url"));
    }

    private static Crd suspending(Crd crd, Collection<String> versions) {
        String storage = crd.storageVersion();
        List<String> differing =
                versions.stream().filter(version -> !version.equals(storage)).toList();
        return differing.isEmpty()
                ? crd
                : crd.withServed(differing, false)
                        .withServed(List.of(storage), true)
                        .withAnnotation(Crd.SUSPENDED_VERSIONS, String.join(",", differing));
    }
}
