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

/** Tells whether a CRD's objects must be rewritten before the next CRD can replace it, and whether that loses anything. */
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

    /** A release that has a webhook moves the storage version later, when that webhook answers. */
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
     * The live CRD as it must be while its objects are rewritten. The running release can go on using it, for as long
     * as need be: with no webhook, the storage version also gets the fields of the versions that release writes.
     */
    Crd crdDuringMigration() {
        Crd during = withTargetStored();
        if (!live.hasWebhook()) {
            ObjectNode widened = during.version(target).deepCopy();
            Stream.concat(sources().stream(), live.servedVersions().stream())
                    .distinct()
                    .forEach(source -> SchemaPruning.addMissingFields(
                            live.schema(source), widened.withObject("/schema/openAPIV3Schema")));
            // Each object is checked as it is rewritten, which takes the version that it is stored in.
            during = during.withVersion(widened).withServed(sources(), true);
        }
        return isUnderWay(during) ? live : StorageMigration.start(during);
    }

    private Crd withTargetStored() {
        boolean needsNextSchema = !live.has(target)
                || (!live.hasWebhook()
                        && sources().stream()
                                .anyMatch(source -> !SchemaDiff.lostFields(
                                                live.pruningSchema(source), live.pruningSchema(target))
                                        .isEmpty()));
        return (needsNextSchema ? live.withVersion(next.version(target)) : live)
                .withStorageVersion(target)
                .withServed(List.of(target), true)
                .withAnnotation(Crd.PENDING_STORAGE, null);
    }

    /** Schemas are compared by their effect, since the API server does not store them as they were sent. */
    private boolean isUnderWay(Crd wanted) {
        return StorageMigration.of(live)
                        .filter(running -> running.to().equals(target))
                        .isPresent()
                && live.storageVersion().equals(target)
                && live.servedVersions().equals(wanted.servedVersions())
                && SchemaDiff.lostFields(wanted.schema(target), live.schema(target))
                        .isEmpty();
    }

    /** The live CRD, saying where its objects are stored once they have been rewritten. */
    Crd objectsAfterwards() {
        Crd migrated = live.withStoredVersions(List.of(target));
        return live.hasWebhook() && live.serves(target) ? migrated.withStorageVersion(target) : migrated;
    }

    /** What the release changes that makes it necessary. */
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
        return StorageMigration.commands(live, target);
    }

    /** Why the objects cannot be rewritten, with the remedy. */
    Optional<String> obstacle(Crd during, StoredObjects objects, boolean countsStatus) {
        if (during.equals(live)) {
            return live.annotation(Crd.STORAGE_PROBLEM);
        }
        if (live.hasWebhook()) {
            return target.equals(live.storageVersion()) ? roundTripLosses(objects) : conversionLosses(objects);
        }
        if (live.suspendedVersions().contains(target)) {
            return anyIn(live.storageVersion(), objects)
                    .map(found -> "no webhook is installed that converts " + found + " to " + target
                            + "; first install a release that has both versions");
        }
        var check = new StoredObjectCheck(
                live, withTargetStored().withServed(sources(), false), objects, countsStatus, true);
        if (!check.pruned.isEmpty()) {
            return Optional.of(lacks(check.pruned));
        }
        return check.invalid.isEmpty()
                ? check.listError().map(StorageMigrationCheck::unlistable)
                : Optional.of(target + " rejects " + check.invalid + "; change them to fit it");
    }

    /** The migration checks every object before it rewrites it. The first few show early whether it would stop. */
    private Optional<String> roundTripLosses(StoredObjects objects) {
        var affected = new AffectedObjects();
        for (String source : sources()) {
            if (live.serves(source)) {
                objects.sample(source)
                        .forEach(object -> affected.add(object, objects.lostInConversion(source, object)));
            }
        }
        return affected.isEmpty() ? Optional.empty() : Optional.of(lacks(affected));
    }

    /** Once the storage version has moved, anyone's write converts an object, so this cannot wait for the migration. */
    private Optional<String> conversionLosses(StoredObjects objects) {
        String source = live.storageVersion();
        if (!live.serves(target)) {
            return anyIn(source, objects)
                    .map(found -> "the installed webhook does not convert " + found + " to " + target
                            + "; first install a release that serves both versions");
        }
        Map<ObjectKey, Set<Integer>> converted = new HashMap<>();
        var affected = new AffectedObjects();
        return objects.forEach(target, object -> converted.put(object.key(), ConversionLossCheck.hashes(object)))
                .or(() -> objects.forEach(
                        source,
                        object -> Optional.ofNullable(converted.get(object.key()))
                                .ifPresent(values ->
                                        affected.add(object, ConversionLossCheck.absentFrom(object, values)))))
                .map(StorageMigrationCheck::unlistable)
                .or(() -> affected.isEmpty() ? Optional.empty() : Optional.of(lacks(affected)));
    }

    private Optional<String> anyIn(String version, StoredObjects objects) {
        var found = new AffectedObjects();
        return objects.forEach(version, object -> found.add(object, List.of(version)))
                .map(error -> "its objects")
                .or(() -> found.isEmpty() ? Optional.empty() : Optional.of(found.toString()));
    }

    private String lacks(AffectedObjects affected) {
        return target + " would drop values of " + affected + "; remove or move those values";
    }

    private static String unlistable(String error) {
        return "its objects cannot be listed: " + error + "; fix what serves or converts them";
    }

    private boolean losesNeededWebhook() {
        return live.hasWebhook()
                && !next.hasWebhook()
                && live.has(target)
                && CrdConversionWebhook.needsWebhookToRead(live, target);
    }

    /** The API server prunes what is stored in them before it converts, and nothing shows what that is. */
    private List<String> narrowedUnservedVersions() {
        return sources().stream()
                .filter(version -> live.hasWebhook() && next.has(version) && !live.serves(version))
                .filter(version -> !SchemaDiff.lostFields(live.schema(version), next.schema(version))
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
