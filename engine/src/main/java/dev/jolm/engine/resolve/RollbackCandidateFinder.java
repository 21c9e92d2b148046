package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Channel;
import dev.jolm.engine.resolve.constraint.CandidateProperties;
import dev.jolm.engine.resolve.constraint.CelCostBudget;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Finds the candidates for a rollback. It needs neither an upgrade edge nor a healthy installed release.
 *
 * @param served the operators in this namespace's target namespaces
 */
record RollbackCandidateFinder(AvailableReleases available, Supplier<List<InstalledRelease>> served) {
    /** Reverts an upgrade or rollback that has not succeeded and is no longer wanted. */
    Optional<RequirementCandidates> fromUnfinished(
            RequirementCandidates.Current installed, Channel channel, Optional<VersionPin> pin) {
        InstalledRelease operator = installed.operator();
        return operator.progress()
                .fallback()
                .filter(earlier -> earlier.rollingBack()
                        ? pin.filter(found -> found.contains(operator.version()) && !found.contains(earlier.version()))
                                .isEmpty()
                        : isAbandoned(operator))
                .map(earlier -> available
                        .fromHistory(channel, earlier.name())
                        .map(offer -> to(installed, channel, List.of(offer)))
                        .orElseGet(() -> failed(
                                installed,
                                earlier.name(),
                                "Catalog " + available.requirement().catalog()
                                        + " no longer has it, and there is no bundle image to pull it from.",
                                "Publish it there again, or pin another release.")));
    }

    private boolean isAbandoned(InstalledRelease release) {
        return available.abandoned().contains(release.name())
                && available.requirement().has(PackageRequirement.Option.ROLL_BACK_ON_FAILURE);
    }

    /** @param earlier best first */
    RequirementCandidates to(
            RequirementCandidates.Current installed, Channel channel, List<VisibleCatalogs.Offer> earlier) {
        InstalledRelease operator = installed.operator();
        CandidateRelease best = earlier.get(0).release();
        if (!operator.canReturnTo(best.name())) {
            UpgradeHeldBackNote waiting = UpgradeHeldBackNote.of(
                    UpgradeHeldBackNote.Reason.AwaitingInstalledRelease,
                    best + " waits until " + operator.name() + " has settled.");
            return new RequirementCandidates(
                            available.requirement(), installed, channel.name(), List.of(), List.of(waiting), null)
                    .asRollback();
        }
        List<VisibleCatalogs.Offer> safe = earlier.stream()
                .filter(offer -> dependent(installed.release(), offer.release()).isEmpty())
                .toList();
        return safe.isEmpty()
                ? failed(
                        installed,
                        best.name(),
                        dependent(installed.release(), best).orElseThrow(),
                        "Roll back or remove that operator first.")
                : new RequirementCandidates(available.requirement(), installed, channel.name(), safe, List.of(), null)
                        .asRollback();
    }

    /** Finds a dependent in another namespace that would break. The solver finds those in this namespace. */
    private Optional<String> dependent(CandidateRelease current, CandidateRelease earlier) {
        return served.get().stream()
                .sorted(comparing(InstalledRelease::key))
                .flatMap(other -> other.toRelease(CandidateRelease.Origin.INSTALLED).requirements().stream()
                        .filter(need -> !need.forbids()
                                && meets(current.properties(), need)
                                && !meets(earlier.properties(), need))
                        .map(need -> other.name() + " in namespace "
                                + other.key().namespace() + " requires " + need.constraint() + "."))
                .findFirst();
    }

    private static boolean meets(CandidateProperties candidateProperties, DependencyRequirement need) {
        try {
            return need.constraint().test(candidateProperties, new CelCostBudget());
        } catch (InputException tooExpensive) {
            return false;
        }
    }

    private RequirementCandidates failed(
            RequirementCandidates.Current installed, String target, String cause, String remedy) {
        return RequirementCandidates.failed(
                        available.requirement(),
                        installed,
                        rollbackFailure(installed.release().name(), target, cause, remedy))
                .asRollback();
    }

    static GroupResolutionOutcome.Failed rollbackFailure(String from, String target, String cause, String remedy) {
        return GroupResolutionOutcome.Failed.unsatisfiable(
                        from + " cannot be rolled back to " + target + ". " + cause, remedy)
                .as(GroupResolutionOutcome.Failed.ROLLBACK_REFUSED);
    }
}
