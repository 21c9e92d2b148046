package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Crd;
import dev.jolm.api.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks how updating a CRD would affect its stored objects. The API server prunes an object with the schema of the
 * version it is stored in, then of the requested version, and then of the storage version. Objects are listed only if
 * the schemas show that one of these stages could drop or reject a value.
 */
final class CustomResourceCompatibilityCheck {
    /** @param before the schema that currently prunes at this stage; null if there is none */
    private record Stage(JsonNode schema, @Nullable JsonNode before) {}

    private final Crd live;
    private final Crd next;
    private final boolean countsStatus;
    private final boolean rewritesAll;

    final AffectedCustomResources pruned = new AffectedCustomResources();
    final AffectedCustomResources invalid = new AffectedCustomResources();

    /** Fields that would be pruned, where it could not be checked whether any object uses them. */
    final SortedSet<String> unchecked = new TreeSet<>();

    private Optional<String> listError = Optional.empty();

    /**
     * @param rewritesAll whether a migration rewrites every object, and so prunes immediately instead of on the next
     *     write
     */
    CustomResourceCompatibilityCheck(
            Crd live, Crd next, CustomResourceSource objects, boolean countsStatus, boolean rewritesAll) {
        this.live = live;
        this.next = next;
        this.countsStatus = countsStatus;
        this.rewritesAll = rewritesAll;
        versionsToRead().forEach(version -> check(version, objects));
    }

    /** Why objects in a stored version could not be checked. */
    Optional<String> listError() {
        return listError;
    }

    /** A webhook is removed only when all objects are stored in one schema, so their converted forms need no check. */
    private List<String> versionsToRead() {
        String stored = live.storageVersion();
        return live.hasWebhook() && !next.hasWebhook() && live.serves(stored) ? List.of(stored) : live.servedVersions();
    }

    private void check(String version, CustomResourceSource objects) {
        JsonNode schema = live.pruningSchema(version);
        List<String> atRisk = new ArrayList<>();
        List<Consumer<KubeObject>> checks = new ArrayList<>();
        for (Stage stage : stages(version)) {
            List<String> missing = stage.schema.equals(stage.before)
                    ? List.of()
                    : CrdSchemaDiff.lostFields(schema, stage.schema).stream()
                            .filter(this::counts)
                            .toList();
            if (!missing.isEmpty()) {
                atRisk.addAll(missing);
                checks.add(object -> findLosses(object, schema, stage));
            }
        }
        validatingVersion(live, next, version).ifPresent(validating -> {
            var before = new CrdSchemaValidator(live.schema(version));
            var after = new CrdSchemaValidator(next.schema(validating));
            if (!before.validatesSameAs(after)) {
                checks.add(object -> findViolations(object, before, after));
            }
        });
        if (checks.isEmpty()) {
            return;
        }
        // A broken webhook makes even a version without stored objects unlistable. That must not block the release that
        // fixes it.
        objects.forEach(version, object -> checks.forEach(check -> check.accept(object)))
                .filter(error -> !live.hasWebhook() || live.storedVersions().contains(version))
                .ifPresent(error -> {
                    listError = Optional.of(error);
                    unchecked.addAll(atRisk);
                });
    }

    /** The schemas that will prune a value that is currently read in this version. */
    private List<Stage> stages(String version) {
        List<Stage> stages = new ArrayList<>();
        if (next.has(version)) {
            stages.add(new Stage(next.pruningSchema(version), null));
        }
        String storage = next.storageVersion();
        if (next.hasWebhook()) {
            if (!live.hasWebhook() && !next.has(version)) {
                stages.add(new Stage(next.pruningSchema(storage), null));
            }
            return stages;
        }
        for (String other : next.versions()) {
            boolean stores = other.equals(storage) || live.storedVersions().contains(other);
            if (!other.equals(version) && (stores || next.serves(other))) {
                stages.add(new Stage(
                        next.pruningSchema(other), prunedAlready(version, other) ? live.pruningSchema(other) : null));
            }
        }
        return stages;
    }

    /**
     * Whether values of one version already pass unconverted through the other's schema, as they would after the
     * update.
     */
    private boolean prunedAlready(String version, String other) {
        if (live.hasWebhook() || !live.has(other)) {
            return false;
        }
        if (other.equals(next.storageVersion())) {
            return other.equals(live.storageVersion()) && next.serves(version) && !rewritesAll;
        }
        return live.serves(other) || !next.serves(other);
    }

    /** The version of {@code next} that must accept the objects that are now read in this version. */
    static Optional<String> validatingVersion(Crd live, Crd next, String version) {
        if (next.serves(version)) {
            return Optional.of(version);
        }
        // Objects that are currently readable in the storage version are validated in that version.
        return Optional.of(next.storageVersion())
                .filter(storage -> !next.hasWebhook() && !live.hasWebhook() && !live.serves(storage));
    }

    private void findLosses(KubeObject object, JsonNode schema, Stage stage) {
        JsonNode before = stage.before;
        JsonNode values = before == null ? object.json() : PrunedFieldFinder.pruned(object.json(), before);
        pruned.addLosses(
                object,
                PrunedFieldFinder.losses(values, schema, stage.schema).stream()
                        .filter(loss -> counts(loss.path()))
                        .toList());
    }

    private void findViolations(KubeObject object, CrdSchemaValidator before, CrdSchemaValidator after) {
        SortedSet<String> violations = after.violations(object.json());
        if (!violations.isEmpty()) {
            violations.removeAll(before.violations(object.json()));
        }
        invalid.add(object, violations);
    }

    private boolean counts(String path) {
        return countsStatus || !PrunedFieldFinder.isInStatus(path);
    }
}
