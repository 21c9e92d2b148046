package dev.jolm.engine.csv;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.RollbackAnnotations;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvPhase;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.engine.csv.CsvReplacementState.Successor;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A CSV and the other CSVs in its namespace, linked by {@code spec.replaces}. CSVs that are being deleted or were
 * withdrawn by a rollback are ignored.
 */
public final class CsvReplacementRelations {
    private final ClusterServiceVersion csv;
    private final Collection<ClusterServiceVersion> present;
    private final Predicate<ClusterServiceVersion> ownsDeployment;
    private final List<ClusterServiceVersion> earlier;
    private final List<ClusterServiceVersion> later;

    /** @param ownsDeployment detects a CSV that has rolled out but whose status does not show it yet */
    public CsvReplacementRelations(
            ClusterServiceVersion csv,
            List<ClusterServiceVersion> originals,
            Predicate<ClusterServiceVersion> ownsDeployment) {
        this.csv = csv;
        this.ownsDeployment = ownsDeployment;
        var graph = new CsvReplacementGraph(
                originals.stream().filter(other -> !other.isDeleting()).toList());
        this.present = graph.csvs();
        this.earlier = graph.predecessors(csv);
        this.later = others().filter(other -> graph.predecessors(other).stream().anyMatch(this::isThis))
                .toList();
    }

    /** The releases that this one replaces, nearest first. */
    public List<ClusterServiceVersion> earlier() {
        return earlier;
    }

    public List<ClusterServiceVersion> later() {
        return later;
    }

    /** The other CSVs that have rolled out. */
    public Stream<ClusterServiceVersion> running() {
        return others().filter(this::hasStarted);
    }

    /**
     * The CSV's position in its replacement chain, for the state machine.
     *
     * @param unmet the names of its unmet requirements
     * @param notUpgradeable returns the reason why a release is not upgradeable
     */
    public CsvReplacementState replacementState(
            boolean failsForward,
            List<String> unmet,
            Function<ClusterServiceVersion, Optional<String>> notUpgradeable) {
        // An InstallPlan writes CRDs before the CSV, so an upgrade that removes a version first makes the old CSV fail.
        boolean superseded = !unmet.isEmpty()
                && later.stream().anyMatch(next -> ownedCrds(next).containsAll(unmet));
        // A rollback is how users recover from a broken release, so it does not wait for that release to be healthy.
        boolean rolledBack = later.stream().anyMatch(RollbackAnnotations::isRollback);
        boolean stalled = rolledBack && (csv.isIn(CsvPhase.InstallReady) || csv.isIn(CsvPhase.Installing));
        return new CsvReplacementState(
                later.stream()
                        .map(next -> stalled ? Successor.STARTED : progress(next))
                        .max(Comparator.naturalOrder())
                        .orElse(Successor.NONE),
                later.stream()
                        .filter(next -> next.spec().replaces().equals(csv.name()))
                        .map(Resource::name)
                        .findFirst()
                        .orElse(""),
                hasStarted(csv),
                failsForward || superseded || rolledBack || !csv.hasBeen(CsvPhase.Succeeded),
                earlier.isEmpty(),
                earlier.stream()
                        .filter(old -> !RollbackAnnotations.isRollback(csv) || old.hasBeen(CsvPhase.Succeeded))
                        .flatMap(old -> notUpgradeable.apply(old).stream())
                        .findFirst(),
                earlier.stream()
                        .filter(old -> !old.isIn(CsvPhase.Replacing) && !old.isIn(CsvPhase.Deleting))
                        .findFirst()
                        .map(CsvReplacementRelations::waitingFor));
    }

    /** If two unrelated CSVs own a CRD, the running one keeps it. If neither is running, the older one does. */
    public Optional<String> crdConflict() {
        if (hasStarted(csv)) {
            return Optional.empty();
        }
        Set<String> owned = ownedCrds(csv);
        return others().filter(other -> !isAmong(earlier, other.name()) && !isAmong(later, other.name()))
                .filter(other -> hasStarted(other) || CsvReplacementGraph.BY_AGE.compare(other, csv) < 0)
                .flatMap(other -> ownedCrds(other).stream()
                        .filter(owned::contains)
                        .map(crd -> "CRD " + crd + " is owned by " + other.describe()
                                + "; delete one of the two CSVs, or set spec.replaces to that CSV"))
                .findFirst();
    }

    /**
     * Whether this CSV may write an existing object: one owned by itself, by an earlier release or by a deleted CSV.
     */
    public boolean mayAdopt(Resource object) {
        List<ObjectKey> owners = owners(object);
        return owners.stream()
                        .anyMatch(owner -> names(owner, csv) || earlier.stream().anyMatch(old -> names(owner, old)))
                || (!owners.isEmpty()
                        && owners.stream()
                                .allMatch(owner -> owner.namespace().equals(csv.namespace())
                                        && present.stream().noneMatch(other -> names(owner, other))));
    }

    /** Whether an object goes with the releases that this one replaces. */
    public boolean belongsToEarlier(Resource object) {
        List<ObjectKey> owners = owners(object);
        return !owners.isEmpty()
                && owners.stream().allMatch(owner -> earlier.stream().anyMatch(old -> names(owner, old)));
    }

    public static boolean owns(Resource csv, Resource object) {
        return owners(object).stream().anyMatch(owner -> names(owner, csv));
    }

    /** The CSVs in an object's owner labels and owner references, in the form that owner labels use. */
    public static List<ObjectKey> owners(Resource object) {
        Stream<ObjectKey> referenced = object.owners().stream()
                .filter(owner -> owner.kind().equals(ClusterServiceVersion.TYPE.kind()))
                .map(owner -> Labels.ownerKey(new ObjectKey(object.namespace(), owner.name())));
        return Stream.concat(Labels.owner(object, ClusterServiceVersion.TYPE).stream(), referenced)
                .distinct()
                .toList();
    }

    private static boolean names(ObjectKey owner, Resource csv) {
        return owner.equals(Labels.ownerKey(csv.key()));
    }

    private Successor progress(ClusterServiceVersion next) {
        if (next.hasBeen(CsvPhase.Succeeded)) {
            return Successor.SUCCEEDED;
        }
        return hasStarted(next) ? Successor.STARTED : Successor.WAITING;
    }

    private boolean hasStarted(ClusterServiceVersion one) {
        return CsvPhaseHistory.hasStarted(one) || ownsDeployment.test(one);
    }

    private static String waitingFor(ClusterServiceVersion old) {
        String waiting = "waiting for " + old.name() + " to enter the Replacing phase";
        return old.isIn(CsvPhase.Failed) || old.isIn(CsvPhase.Pending)
                ? waiting
                        + ", which requires it to be healthy; fix it, or set the OperatorGroup's spec.upgradeStrategy to TechPreviewUnsafeFailForward"
                : waiting;
    }

    private Stream<ClusterServiceVersion> others() {
        return present.stream().filter(other -> !isThis(other));
    }

    private boolean isThis(ClusterServiceVersion other) {
        return other.name().equals(csv.name());
    }

    private static boolean isAmong(List<ClusterServiceVersion> csvs, String name) {
        return csvs.stream().anyMatch(one -> one.name().equals(name));
    }

    private static Set<String> ownedCrds(ClusterServiceVersion csv) {
        return csv.spec().ownedCrds().stream()
                .map(CsvSpec.CrdDescription::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }
}
