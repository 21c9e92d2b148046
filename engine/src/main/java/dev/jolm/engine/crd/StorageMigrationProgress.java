package dev.jolm.engine.crd;

import dev.jolm.api.Crd;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.engine.plan.InstallPlanProblem;
import java.util.List;
import java.util.Optional;

/**
 * The progress of rewriting a CRD's objects in its storage version. It is saved in an annotation on the CRD, so that
 * the migration resumes after a restart.
 *
 * @param generation the CRD generation that the progress applies to; 0 until the migration has started
 * @param since when that generation was first observed
 * @param after the key of the last rewritten object; objects are rewritten in key order
 */
public record StorageMigrationProgress(String to, long generation, String since, String after, int done, int total) {

    /** The condition set on a Subscription when one of its CRDs has a {@linkplain #problemOf problem}. */
    public static final String CONDITION = "StorageMigrationBlocked";

    public static Optional<StorageMigrationProgress> of(Resource crd) {
        try {
            return crd.annotation(Crd.STORAGE_MIGRATION)
                    .map(text -> Json.bind(Json.parse(text), StorageMigrationProgress.class, Crd.STORAGE_MIGRATION));
        } catch (InputException editedByHand) {
            return Optional.empty();
        }
    }

    /**
     * Reads the annotation on a Subscription, CSV or CRD. An invalid value also disables migration, which is the safe
     * choice.
     */
    public static boolean isDisabledBy(Resource object) {
        return !List.of("", "true")
                .contains(object.annotation(UpgradeAnnotations.MIGRATE_STORAGE)
                        .orElse("")
                        .strip());
    }

    /** Why a CRD's objects cannot be migrated, or why its storage version cannot change. */
    public static Optional<InstallPlanProblem> problemOf(Resource crd) {
        return crd.annotation(Crd.STORAGE_PROBLEM)
                .map(problem -> of(crd).isPresent()
                                || crd.annotation(Crd.REMOVED_VERSIONS).isPresent()
                        ? new InstallPlanProblem(
                                InstallPlanProblem.Reason.UnsafeCrdChange,
                                "the objects of CRD " + crd.name() + " cannot be migrated because " + problem)
                        : new InstallPlanProblem(
                                InstallPlanProblem.Reason.ConversionUnavailable,
                                "CRD " + crd.name() + " keeps its storage version because " + problem));
    }

    /** Returns the CRD annotated with a pending migration to its storage version. */
    public static Crd start(Crd crd) {
        return new StorageMigrationProgress(crd.storageVersion(), 0, "", "", 0, 0).recordOn(crd);
    }

    public StorageMigrationProgress restart(long newGeneration, String now) {
        return new StorageMigrationProgress(to, newGeneration, now, "", 0, 0);
    }

    public StorageMigrationProgress advance(String last, int rewritten, int remaining) {
        return new StorageMigrationProgress(
                to, generation, since, last, done + rewritten, done + rewritten + remaining);
    }

    /** Recording progress also clears any earlier problem. */
    public Crd recordOn(Crd crd) {
        return crd.withAnnotation(Crd.STORAGE_MIGRATION, Json.tree(this).toString())
                .withAnnotation(Crd.STORAGE_PROBLEM, null);
    }

    public String describe(Resource crd) {
        return "migrating the objects of CRD " + crd.name() + " to storage version " + to
                + (total == 0 ? "" : ": " + done + " of " + total + " done");
    }

    /** Instructions for migrating manually. */
    public static String commands(Crd crd, String to) {
        String resource = crd.type(to).plural() + "." + to + "." + crd.group();
        String move = crd.has(to) ? "make " + to : "add the bundle's version " + to + " and make it";
        return "To migrate manually, which drops any values that " + to + " cannot store, "
                + (crd.storageVersion().equals(to)
                        ? ""
                        : move + " the storage version with kubectl edit crd " + crd.name() + ", then ")
                + "run: kubectl get " + resource + " -A -o json | kubectl replace -f - && kubectl patch crd "
                + crd.name() + " --subresource=status --type=merge -p '{\"status\":{\"storedVersions\":[\"" + to
                + "\"]}}'";
    }
}
