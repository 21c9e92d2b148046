package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.DisplayText;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.RemovedFields;
import dev.jolm.api.upgrade.UpgradePolicy;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.engine.crd.CrdDecision.Keep;
import dev.jolm.engine.crd.CrdDecision.Refuse;
import dev.jolm.engine.crd.CrdDecision.Write;
import dev.jolm.engine.plan.ObjectOwnership;
import dev.jolm.engine.plan.OperatorInstall;
import dev.jolm.engine.plan.PlanFinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a release may do to a CRD, whoever wrote the live one. No write makes a stored value unreadable or
 * prunable, except that an upgrade of the CRD's own package may drop values once someone has approved it.
 */
public final class CrdPolicy {
    private static final int FIELDS_NAMED = 5;

    /** Where a schema preserves unknown fields there may be any number, and they are listed in an annotation. */
    private static final int FIELDS_LISTED = 200;

    private final CrdRequest request;
    private final OperatorInstall install;
    private final Crd live;
    private final Crd next;
    private final StoredObjects objects;
    private final String release;

    private CrdPolicy(CrdRequest request, Crd live, StoredObjects objects) {
        this.request = request;
        this.install = request.install();
        this.live = live;
        this.next = CrdConversionWebhook.forRelease(request, live);
        this.objects = objects;
        this.release = request.csv().name();
    }

    /** @param live the whole CRD, with its schemas, status and managed fields; null if there is none */
    public static CrdDecision decide(CrdRequest request, @Nullable Crd live, StoredObjects objects) {
        return live == null
                ? new Write(CrdConversionWebhook.forFirstInstall(request), null, Optional.empty(), List.of(), List.of())
                : new CrdPolicy(request, live, objects).decide();
    }

    private CrdDecision decide() {
        Optional<OperatorInstall> newerUser = otherUsers()
                .map(OperatorInstall::of)
                .filter(user -> install.samePackage(user) && user.version().compareTo(install.version()) > 0)
                .findFirst();
        if (newerUser.isPresent()) {
            return liveServesOwnedVersions()
                    ? new Keep()
                    : conflict("belongs to the newer " + newerUser.get().csv() + ", which no longer serves "
                            + String.join(", ", request.ownedVersions()) + "; install a newer release here too");
        }
        if (isOwnCrd()) {
            return harmToOthers(true).orElseGet(() -> write(true));
        }
        boolean liveWillDo = liveServesOwnedVersions() && knowsAllOf(next, live);
        if (liveWillDo && (isFromNewerRelease() || !knowsAllOf(live, next) || dropsWebhook())) {
            return new Keep();
        }
        CrdDecision write = harmToOthers(false).orElseGet(() -> write(false));
        return write instanceof Refuse && liveWillDo ? new Keep() : write;
    }

    /** Whether the release continues the line of releases that wrote the live CRD. */
    private boolean isOwnCrd() {
        Optional<String> writtenBy = ObjectOwnership.packageOf(live);
        if (writtenBy.isEmpty()) {
            // Upstream OLM records its users, but no writer.
            return !ObjectOwnership.isAdopted(live)
                    && request.users().stream()
                            .map(OperatorInstall::of)
                            .anyMatch(user -> install.supersedes(user) || install.samePackage(user));
        }
        return ObjectOwnership.writer(live)
                        .filter(writer -> writer.equals(install.csv())
                                || request.users().stream()
                                        .anyMatch(user -> user.key().equals(writer)
                                                && install.supersedes(OperatorInstall.of(user))))
                        .isPresent()
                || (writtenBy.get().equals(install.packageName()) && !isFromNewerRelease());
    }

    private boolean isFromNewerRelease() {
        return ObjectOwnership.packageOf(live).equals(Optional.of(install.packageName()))
                && ObjectOwnership.versionOf(live).orElse(Version.ZERO).compareTo(install.version()) > 0;
    }

    /** A webhook serves the suspended versions again, but has to know every version that objects are stored in. */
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

    /** Whether a CRD has every version that another serves, with every field. */
    private static boolean knowsAllOf(Crd other, Crd crd) {
        return other.servedVersions().stream()
                .allMatch(version -> crd.has(version)
                        && SchemaDiff.lostFields(other.pruningSchema(version), crd.pruningSchema(version))
                                .isEmpty());
    }

    private Optional<CrdDecision> harmToOthers(boolean own) {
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

    private CrdDecision write(boolean own) {
        Optional<String> immutable = Stream.of("/spec/scope", "/spec/names/kind")
                .filter(field -> !live.text(field).equals(next.text(field)))
                .findFirst();
        if (immutable.isPresent() && live.isTrue("Established")) {
            String field = immutable.get();
            return refuse(
                    PlanFinding.Reason.ObjectRefused,
                    release + " changes " + field.substring(1).replace('/', '.') + " of CRD " + live.name() + " from "
                            + live.text(field) + " to " + next.text(field)
                            + ", and that field is immutable; the bundle's author must correct it");
        }
        var migration = new StorageMigrationCheck(live, next);
        if (!migration.isNeeded()) {
            return checked(live, CrdConversionWebhook.keepingStorage(next, live.storageVersion()), null, own);
        }
        Crd during = migration.crdDuringMigration();
        Optional<String> obstacles = request.mayMigrate()
                ? migration.obstacle(during, objects, !own)
                : Optional.of("the annotation " + UpgradePolicy.MIGRATE_STORAGE + " turns that off");
        return obstacles
                .map(obstacle -> refuse(
                        PlanFinding.Reason.UnsafeCrdChange,
                        "risk of data loss: " + migration.cause(release) + ". The objects cannot be migrated, as "
                                + obstacle + ". " + migration.commands()))
                .orElseGet(() -> checked(
                        migration.objectsAfterwards(),
                        CrdConversionWebhook.keepingStorage(next, during.storageVersion()),
                        during,
                        own));
    }

    /** Status is for a CRD's own operator to write anew. Another operator's is its data. */
    private CrdDecision checked(Crd from, Crd to, @Nullable Crd migration, boolean own) {
        var check = new StoredObjectCheck(from, to, objects, !own, false);
        boolean upgrade = own && !request.isRollback();
        String schema = "the schema of CRD " + live.name() + " in " + release;
        List<String> problems = new ArrayList<>();
        if (!check.invalid.isEmpty()) {
            problems.add(schema + " refuses existing objects: " + check.invalid
                    + "; change them to fit it. To set a field that the installed CRD lacks, first add it with kubectl edit crd "
                    + live.name());
        }
        check.listError()
                .ifPresent(error -> problems.add("the objects of CRD " + live.name()
                        + " cannot be checked against the schema in " + release + ", as listing them fails: " + error
                        + "; fix what serves or converts them"));
        // The release's webhook may be what fixes them.
        boolean tolerated = to.hasWebhook() && !request.isRollback() && (upgrade || check.unchecked.isEmpty());
        List<String> refusals = new ArrayList<>(tolerated ? List.of() : problems);
        if (!upgrade && !check.pruned.isEmpty()) {
            refusals.add("risk of data loss: " + schema + " does not know fields that are in use, and would drop them: "
                    + check.pruned + "; remove those fields first, or "
                    + (own ? "stay on the newer release" : "choose a release that has them"));
        }
        if (!refusals.isEmpty()) {
            return new Refuse(refusals.stream()
                    .map(message -> new PlanFinding(PlanFinding.Reason.UnsafeCrdChange, message))
                    .toList());
        }
        Optional<RemovedFields> removed = removedFields(check);
        return new Write(
                withCleanup(withMigrationUnderWay(to)),
                migration,
                removed,
                removed.map(fields -> objections(check, fields)).orElse(List.of()),
                problems);
    }

    /** Whoever may approve a plan in one namespace does not decide about the objects of another's operator. */
    private List<PlanFinding> objections(StoredObjectCheck check, RemovedFields removed) {
        return otherUsers()
                .filter(user -> check.pruned.concern(user) || !check.unchecked.isEmpty())
                .filter(user -> !request.isApprovedBy(user, removed))
                .map(
                        user -> new PlanFinding(
                                PlanFinding.Reason.UnsafeCrdChange,
                                "risk of data loss: " + removed.message() + ". " + user.key()
                                        + " serves some of those objects; remove the values, or approve the same upgrade of that operator too"))
                .toList();
    }

    /** The running operator may name a version in managed fields until it is gone, so they are cleaned afterwards. */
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

    /** A migration that the write does not outdate goes on. */
    private Crd withMigrationUnderWay(Crd to) {
        return StorageMigration.of(live)
                .filter(running -> to.hasWebhook() && running.to().equals(to.storageVersion()))
                .map(running -> StorageMigration.start(to))
                .orElse(to);
    }

    private Optional<RemovedFields> removedFields(StoredObjectCheck check) {
        SortedSet<String> fields = new TreeSet<>(check.pruned.fields());
        fields.addAll(check.unchecked);
        if (fields.isEmpty()) {
            return Optional.empty();
        }
        String message = release + " removes " + DisplayText.oneLine(DisplayText.list(fields, FIELDS_NAMED))
                + " from CRD " + live.name()
                + (check.pruned.isEmpty() ? "" : ", which drops values of " + check.pruned)
                + (check.unchecked.isEmpty()
                        ? ""
                        : ", and its objects cannot be listed to tell which have values there");
        return Optional.of(new RemovedFields(
                listed(fields)
                        .map(field -> live.name() + ":" + DisplayText.oneLine(field))
                        .toList(),
                message));
    }

    /** A digest stands for the fields past the limit, so that an approval covers exactly those. */
    private static Stream<String> listed(SortedSet<String> fields) {
        List<String> rest = fields.stream().skip(FIELDS_LISTED).toList();
        return rest.isEmpty()
                ? fields.stream()
                : Stream.concat(
                        fields.stream().limit(FIELDS_LISTED),
                        Stream.of("(" + rest.size() + " more, sha256:"
                                + Hashes.sha256(Json.tree(rest).toString()) + ")"));
    }

    /** Those that stay when this release has taken its predecessor's place. */
    private Stream<ClusterServiceVersion> otherUsers() {
        return request.users().stream().filter(user -> !install.supersedes(OperatorInstall.of(user)));
    }

    private CrdDecision conflict(String problem) {
        return new Refuse(List.of(PlanFinding.about(
                PlanFinding.Reason.ObjectConflict,
                live.kind() + " ",
                live.name(),
                ", which " + release + " ships, " + problem)));
    }

    private static CrdDecision refuse(PlanFinding.Reason reason, String message) {
        return new Refuse(List.of(new PlanFinding(reason, message)));
    }
}
