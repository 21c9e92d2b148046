package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.RemovedCrdFields;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.crd.CrdUpdateDecision.Keep;
import dev.jolm.engine.crd.CrdUpdateDecision.Reject;
import dev.jolm.engine.crd.CrdUpdateDecision.Write;
import dev.jolm.engine.plan.InstallPlanProblem;
import dev.jolm.engine.plan.OwningRelease;
import dev.jolm.engine.plan.SharedOwnershipMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a release may do to a CRD, regardless of who wrote the live one. No write may make a stored value
 * unreadable or cause it to be pruned. The one exception is an approved upgrade of the package that owns the CRD.
 */
public final class CrdUpdatePolicy {
    private static final int FIELDS_NAMED = 5;

    /** The fields are listed in an annotation, and a schema that preserves unknown fields allows any number of them. */
    private static final int FIELDS_LISTED = 200;

    private final CrdInstallRequest request;
    private final OwningRelease install;
    private final Crd live;
    private final Crd next;
    private final CustomResourceSource objects;
    private final String release;

    private CrdUpdatePolicy(CrdInstallRequest request, Crd live, CustomResourceSource objects) {
        this.request = request;
        this.install = request.install();
        this.live = live;
        this.next = CrdConversionWebhookEditor.forRelease(request, live);
        this.objects = objects;
        this.release = request.csv().name();
    }

    /** @param live the full CRD, including schemas, status and managed fields; null if it does not exist */
    public static CrdUpdateDecision decide(
            CrdInstallRequest request, @Nullable Crd live, CustomResourceSource objects) {
        return live == null
                ? new Write(
                        CrdConversionWebhookEditor.forFirstInstall(request),
                        null,
                        Optional.empty(),
                        List.of(),
                        List.of())
                : new CrdUpdatePolicy(request, live, objects).decide();
    }

    private CrdUpdateDecision decide() {
        Optional<OwningRelease> newerUser = otherUsers()
                .map(OwningRelease::of)
                .filter(user -> install.samePackage(user) && user.version().compareTo(install.version()) > 0)
                .findFirst();
        if (newerUser.isPresent()) {
            return liveServesOwnedVersions()
                    ? new Keep()
                    : conflict("belongs to the newer release " + newerUser.get().csv() + ", which no longer serves "
                            + String.join(", ", request.ownedVersions())
                            + "; install a newer release in this namespace too");
        }
        if (isOwnCrd()) {
            return conflictWithOtherUsers(true).orElseGet(() -> write(true));
        }
        boolean liveIsSufficient = liveServesOwnedVersions() && isCoveredBy(next, live);
        if (liveIsSufficient && (isFromNewerRelease() || !isCoveredBy(live, next) || dropsWebhook())) {
            return new Keep();
        }
        CrdUpdateDecision write = conflictWithOtherUsers(false).orElseGet(() -> write(false));
        return write instanceof Reject && liveIsSufficient ? new Keep() : write;
    }

    /** Whether the live CRD was written by this release or by one that it succeeds. */
    private boolean isOwnCrd() {
        Optional<String> writtenBy = SharedOwnershipMetadata.packageOf(live);
        if (writtenBy.isEmpty()) {
            // Upstream OLM records which CSVs use a CRD, but not which one wrote it.
            return !SharedOwnershipMetadata.isAdopted(live)
                    && request.users().stream()
                            .map(OwningRelease::of)
                            .anyMatch(user -> install.supersedes(user) || install.samePackage(user));
        }
        return SharedOwnershipMetadata.writer(live)
                        .filter(writer -> writer.equals(install.csv())
                                || request.users().stream()
                                        .anyMatch(user -> user.key().equals(writer)
                                                && install.supersedes(OwningRelease.of(user))))
                        .isPresent()
                || (writtenBy.get().equals(install.packageName()) && !isFromNewerRelease());
    }

    private boolean isFromNewerRelease() {
        return SharedOwnershipMetadata.packageOf(live).equals(Optional.of(install.packageName()))
                && SharedOwnershipMetadata.versionOf(live).orElse(Version.ZERO).compareTo(install.version()) > 0;
    }

    /** A webhook makes suspended versions available again, but it must support every stored version. */
    private boolean liveServesOwnedVersions() {
        if (request.converts() && !live.storedVersions().stream().allMatch(next::has)) {
            return false;
        }
        return request.ownedVersions().stream()
                .allMatch(version -> live.serves(version)
                        || (request.converts() && live.suspendedVersions().contains(version)));
    }

    private boolean dropsWebhook() {
        return live.hasWebhook() && !next.hasWebhook();
    }

    /** Whether {@code crd} has every version that {@code other} serves, with all of its fields. */
    private static boolean isCoveredBy(Crd other, Crd crd) {
        return other.servedVersions().stream()
                .allMatch(version -> crd.has(version)
                        && CrdSchemaDiff.lostFields(other.pruningSchema(version), crd.pruningSchema(version))
                                .isEmpty());
    }

    private Optional<CrdUpdateDecision> conflictWithOtherUsers(boolean own) {
        for (ClusterServiceVersion user : otherUsers().toList()) {
            List<String> taken = request.versionsNeededBy(user).stream()
                    .filter(version -> live.serves(version) && !next.serves(version))
                    .toList();
            if (!taken.isEmpty() || (dropsWebhook() && !own)) {
                return Optional.of(conflict("lacks "
                        + (taken.isEmpty() ? "the conversion webhook" : "version " + String.join(", ", taken))
                        + ", which " + user.key()
                        + " needs; upgrade or uninstall that operator, or choose another release"));
            }
        }
        return Optional.empty();
    }

    private CrdUpdateDecision write(boolean own) {
        Optional<String> immutable = Stream.of("/spec/scope", "/spec/names/kind")
                .filter(field -> !live.text(field).equals(next.text(field)))
                .findFirst();
        if (immutable.isPresent() && live.isTrue("Established")) {
            String field = immutable.get();
            return reject(
                    InstallPlanProblem.Reason.ObjectRefused,
                    release + " changes " + field.substring(1).replace('/', '.') + " of CRD " + live.name() + " from "
                            + live.text(field) + " to " + next.text(field)
                            + ", but that field is immutable; the bundle's author must fix it");
        }
        var migration = new StorageMigrationCheck(live, next);
        if (!migration.isNeeded()) {
            return checkStoredObjects(
                    live, CrdConversionWebhookEditor.keepingStorage(next, live.storageVersion()), null, own);
        }
        Crd during = migration.crdDuringMigration();
        Optional<String> blocked = request.mayMigrate()
                ? migration.blockingReason(during, objects, !own)
                : Optional.of("the annotation " + UpgradeAnnotations.MIGRATE_STORAGE + " disables migration");
        return blocked.map(reason -> reject(
                        InstallPlanProblem.Reason.UnsafeCrdChange,
                        "risk of data loss: " + migration.cause(release) + ". The objects cannot be migrated because "
                                + reason + ". " + migration.commands()))
                .orElseGet(() -> checkStoredObjects(
                        migration.crdAfterMigration(),
                        CrdConversionWebhookEditor.keepingStorage(next, during.storageVersion()),
                        during,
                        own));
    }

    /** Status is checked only for another operator's CRD. The operator that owns a CRD can rebuild the status. */
    private CrdUpdateDecision checkStoredObjects(Crd from, Crd to, @Nullable Crd migration, boolean own) {
        var check = new CustomResourceCompatibilityCheck(from, to, objects, !own, false);
        boolean upgrade = own && !request.isRollback();
        String schema = "the schema of CRD " + live.name() + " in " + release;
        List<String> problems = new ArrayList<>();
        if (!check.invalid.isEmpty()) {
            problems.add(schema + " rejects existing objects: " + check.invalid
                    + "; update them to match it. To set a field that the installed CRD does not have, first add it with kubectl edit crd "
                    + live.name());
        }
        check.listError()
                .ifPresent(error -> problems.add("the objects of CRD " + live.name()
                        + " cannot be validated against the schema in " + release + " because listing them failed: "
                        + error
                        + "; fix the API server or conversion webhook that serves them"));
        // The release's conversion webhook may fix these objects.
        boolean tolerated = to.hasWebhook() && !request.isRollback() && (upgrade || check.unchecked.isEmpty());
        List<String> errors = new ArrayList<>(tolerated ? List.of() : problems);
        if (!upgrade && !check.pruned.isEmpty()) {
            errors.add("risk of data loss: " + schema + " lacks fields that are in use, and would drop them: "
                    + check.pruned + "; remove those fields first, or "
                    + (own ? "stay on the newer release" : "choose a release that has them"));
        }
        if (!errors.isEmpty()) {
            return new Reject(errors.stream()
                    .map(message -> new InstallPlanProblem(InstallPlanProblem.Reason.UnsafeCrdChange, message))
                    .toList());
        }
        Optional<RemovedCrdFields> removed = removedFields(check);
        return new Write(
                withCleanup(withMigrationUnderWay(to)),
                migration,
                removed,
                removed.map(fields -> objections(check, fields)).orElse(List.of()),
                problems);
    }

    /** Approving an InstallPlan in one namespace must not drop data from objects that another operator watches. */
    private List<InstallPlanProblem> objections(CustomResourceCompatibilityCheck check, RemovedCrdFields removed) {
        return otherUsers()
                .filter(user -> check.pruned.anyWatchedBy(user) || !check.unchecked.isEmpty())
                .filter(user -> !request.isApprovedBy(user, removed))
                .map(
                        user -> new InstallPlanProblem(
                                InstallPlanProblem.Reason.UnsafeCrdChange,
                                "risk of data loss: " + removed.message() + ". " + user.key()
                                        + " watches some of those objects; remove the values, or approve the same upgrade for that operator too"))
                .toList();
    }

    /** The running operator may still write a removed version to managed fields, so those are cleaned up afterwards. */
    private Crd withCleanup(Crd to) {
        return to.withAnnotation(
                Crd.REMOVED_VERSIONS,
                Stream.concat(
                                live.annotation(Crd.REMOVED_VERSIONS).stream()
                                        .flatMap(list -> Stream.of(list.split(","))),
                                live.versions().stream())
                        .filter(version -> request.mayMigrate() && !to.has(version))
                        .distinct()
                        .collect(Collectors.joining(",")));
    }

    /** Continues a migration in progress, unless the write makes it obsolete. */
    private Crd withMigrationUnderWay(Crd to) {
        return StorageMigrationProgress.of(live)
                .filter(running -> to.hasWebhook() && running.to().equals(to.storageVersion()))
                .map(running -> StorageMigrationProgress.start(to))
                .orElse(to);
    }

    private Optional<RemovedCrdFields> removedFields(CustomResourceCompatibilityCheck check) {
        SortedSet<String> fields = new TreeSet<>(check.pruned.fields());
        fields.addAll(check.unchecked);
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        String message = release + " removes "
                + UntrustedTextFormatter.oneLine(UntrustedTextFormatter.list(fields, FIELDS_NAMED))
                + " from CRD " + live.name()
                + (check.pruned.isEmpty() ? "" : ", which drops values of " + check.pruned)
                + (check.unchecked.isEmpty()
                        ? ""
                        : ", and its objects cannot be listed to check which ones use those fields");
        return Optional.of(new RemovedCrdFields(
                listed(fields)
                        .map(field -> live.name() + ":" + UntrustedTextFormatter.oneLine(field))
                        .toList(),
                message));
    }

    /** Fields beyond the limit are replaced by a digest, so that an approval still covers exactly those fields. */
    private static Stream<String> listed(SortedSet<String> fields) {
        List<String> rest = fields.stream().skip(FIELDS_LISTED).toList();
        return rest.isEmpty()
                ? fields.stream()
                : Stream.concat(
                        fields.stream().limit(FIELDS_LISTED),
                        Stream.of("(" + rest.size() + " more, sha256:"
                                + Hashes.sha256(Json.tree(rest).toString()) + ")"));
    }

    /** The CSVs that still use the CRD after this release has replaced its predecessor. */
    private Stream<ClusterServiceVersion> otherUsers() {
        return request.users().stream().filter(user -> !install.supersedes(OwningRelease.of(user)));
    }

    private CrdUpdateDecision conflict(String problem) {
        return new Reject(List.of(InstallPlanProblem.about(
                InstallPlanProblem.Reason.ObjectConflict,
                live.kind() + " ",
                live.name(),
                ", which " + release + " ships, " + problem)));
    }

    private static CrdUpdateDecision reject(InstallPlanProblem.Reason reason, String message) {
        return new Reject(List.of(new InstallPlanProblem(reason, message)));
    }
}
