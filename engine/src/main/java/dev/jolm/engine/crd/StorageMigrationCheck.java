package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.ObjectKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks whether a CRD's objects must be migrated before the CRD can be updated, and whether that would lose data. */
final class StorageMigrationCheck {
    private final Crd live;
    private final Crd next;
    private final List<String> removed;
    private final String target;

    StorageMigrationCheck(Crd live, Crd next) {
        this.live = live;
        this.next = next;
        this.removed =
                live.versions().stream().filter(version -> !next.has(version)).toList();
        this.target = chooseTarget(live, next);
    }

    /** A release with a conversion webhook changes the storage version later, once the webhook is available. */
    private static String chooseTarget(Crd live, Crd next) {
        Stream<String> preferred = next.hasWebhook()
                ? Stream.of(live.storageVersion(), next.storageVersion())
                : Stream.of(next.storageVersion(), live.storageVersion());
        return Stream.concat(preferred, live.servedVersions().stream())
                .filter(version -> live.has(version) && next.has(version) && (live.hasWebhook() || next.hasWebhook()))
                .findFirst()
                .orElse(next.storageVersion());
    }

    boolean isNeeded() {
        return !removedStoredVersions().isEmpty()
                || losesNeededWebhook()
                || !narrowedUnservedVersions().isEmpty();
    }

    /**
     * The CRD to use while its objects are migrated. It must keep working for the running release indefinitely, so
     * without a webhook the storage version also gets the fields of the versions that this release writes.
     */
    Crd crdDuringMigration() {
        Crd during = withTargetStored();
        if (!live.hasWebhook()) {
            ObjectNode widened = during.version(target).deepCopy();
            Stream.concat(sources().stream(), live.servedVersions().stream())
                    .distinct()
                    .forEach(source -> PrunedFieldFinder.addMissingFields(
                            live.schema(source), widened.withObject("/schema/openAPIV3Schema")));
            // Each object is checked as it is rewritten, which requires its stored version to be served.
            during = during.withVersion(widened).withServed(sources(), true);
        }
        return isInProgress(during) ? live : StorageMigrationProgress.start(during);
    }

    private Crd withTargetStored() {
        boolean needsNextSchema = !live.has(target)
                || (!live.hasWebhook()
                        && sources().stream()
                                .anyMatch(source -> !CrdSchemaDiff.lostFields(
                                                live.pruningSchema(source), live.pruningSchema(target))
                                        .isEmpty()));
        return (needsNextSchema ? live.withVersion(next.version(target)) : live)
                .withStorageVersion(target)
                .withServed(List.of(target), true)
                .withAnnotation(Crd.PENDING_STORAGE, null);
    }

    /** Schemas are compared by their effect, because the API server normalises them. */
    private boolean isInProgress(Crd wanted) {
        return StorageMigrationProgress.of(live)
                        .filter(running -> running.to().equals(target))
                        .isPresent()
                && live.storageVersion().equals(target)
                && live.servedVersions().equals(wanted.servedVersions())
                && CrdSchemaDiff.lostFields(wanted.schema(target), live.schema(target))
                        .isEmpty();
    }

    /** The live CRD with the stored versions that it will have after the migration. */
    Crd crdAfterMigration() {
        Crd migrated = live.withStoredVersions(List.of(target));
        return live.hasWebhook() && live.serves(target) ? migrated.withStorageVersion(target) : migrated;
    }

    /** Describes the change that makes the migration necessary. */
    String cause(String release) {
        if (removedStoredVersions().isEmpty() && !losesNeededWebhook()) {
            return release + " removes fields from version " + String.join(", ", narrowedUnservedVersions())
                    + " of CRD " + live.name() + ", whose status.storedVersions still lists it";
        }
        return removedStoredVersions().isEmpty()
                ? release + " removes the conversion webhook of CRD " + live.name()
                        + ", whose status.storedVersions still lists " + String.join(", ", sources())
                : release + " removes version " + String.join(", ", removedStoredVersions()) + " from CRD "
                        + live.name() + ", whose status.storedVersions still lists it";
    }

    String commands() {
        return StorageMigrationProgress.commands(live, target);
    }

    /** Why the objects cannot be migrated, and the remedy. */
    Optional<String> blockingReason(Crd during, CustomResourceSource objects, boolean countsStatus) {
        if (during.equals(live)) {
            return live.annotation(Crd.STORAGE_PROBLEM);
        }
        if (live.hasWebhook()) {
            return target.equals(live.storageVersion()) ? roundTripLosses(objects) : conversionLosses(objects);
        }
        if (live.suspendedVersions().contains(target)) {
            return anyIn(live.storageVersion(), objects)
                    .map(found -> "no conversion webhook is installed to convert " + found + " to " + target
                            + "; first install a release that has both versions");
        }
        var check = new CustomResourceCompatibilityCheck(
                live, withTargetStored().withServed(sources(), false), objects, countsStatus, true);
        if (!check.pruned.isEmpty()) {
            return Optional.of(dataLossMessage(check.pruned));
        }
        return check.invalid.isEmpty()
                ? check.listError().map(StorageMigrationCheck::listErrorMessage)
                : Optional.of(target + " rejects " + check.invalid + "; update them to match its schema");
    }

    /** The migration checks every object before rewriting it. Checking a sample here detects most failures early. */
    private Optional<String> roundTripLosses(CustomResourceSource objects) {
        var affected = new AffectedCustomResources();
        for (String source : sources()) {
            if (live.serves(source)) {
                objects.sample(source)
                        .forEach(object -> affected.add(object, objects.lostInConversion(source, object)));
            }
        }
        return affected.isEmpty() ? Optional.empty() : Optional.of(dataLossMessage(affected));
    }

    /**
     * After the storage version changes, any client's write converts an object, so all objects are checked beforehand.
     */
    private Optional<String> conversionLosses(CustomResourceSource objects) {
        String source = live.storageVersion();
        if (!live.serves(target)) {
            return anyIn(source, objects)
                    .map(found -> "the installed webhook does not convert " + found + " to " + target
                            + "; first install a release that serves both versions");
        }
        Map<ObjectKey, Set<Integer>> converted = new HashMap<>();
        var affected = new AffectedCustomResources();
        return objects.forEach(target, object -> converted.put(object.key(), ConversionLossCheck.hashes(object)))
                .or(() -> objects.forEach(
                        source,
                        object -> Optional.ofNullable(converted.get(object.key()))
                                .ifPresent(values ->
                                        affected.add(object, ConversionLossCheck.absentFrom(object, values)))))
                .map(StorageMigrationCheck::listErrorMessage)
                .or(() -> affected.isEmpty() ? Optional.empty() : Optional.of(dataLossMessage(affected)));
    }

    private Optional<String> anyIn(String version, CustomResourceSource objects) {
        var found = new AffectedCustomResources();
        return objects.forEach(version, object -> found.add(object, List.of(version)))
                .map(error -> "its objects")
                .or(() -> found.isEmpty() ? Optional.empty() : Optional.of(found.toString()));
    }

    private String dataLossMessage(AffectedCustomResources affected) {
        return target + " would drop values of " + affected + "; remove or move those values";
    }

    private static String listErrorMessage(String error) {
        return "its objects cannot be listed: " + error + "; fix the API server or conversion webhook that serves them";
    }

    private boolean losesNeededWebhook() {
        return live.hasWebhook()
                && !next.hasWebhook()
                && live.has(target)
                && CrdConversionWebhookEditor.needsWebhookToRead(live, target);
    }

    /**
     * The API server prunes objects stored in these versions before converting them, and the loss cannot be observed.
     */
    private List<String> narrowedUnservedVersions() {
        return sources().stream()
                .filter(version -> live.hasWebhook() && next.has(version) && !live.serves(version))
                .filter(version -> !CrdSchemaDiff.lostFields(live.schema(version), next.schema(version))
                        .isEmpty())
                .toList();
    }

    private List<String> removedStoredVersions() {
        return live.storedVersions().stream().filter(removed::contains).toList();
    }

    private List<String> sources() {
        return live.storedVersions().stream()
                .filter(version -> !version.equals(target))
                .toList();
    }
}
