package dev.jolm.engine.resolve;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A requirement with the releases that it can move to in one step.
 *
 * @param channel the channel that it follows; empty if there is none
 * @param offers best first
 * @param failure why it is excluded from solving
 * @param needsRollback whether it must be rolled back, so that keeping the installed release counts as a failure
 * @param upcoming its best upgrade, if that must wait for the installed release
 */
record RequirementCandidates(
        PackageRequirement requirement,
        @Nullable Current installed,
        String channel,
        List<VisibleCatalogs.Offer> offers,
        List<UpgradeHeldBackNote> notes,
        GroupResolutionOutcome.@Nullable Failed failure,
        boolean needsRollback,
        VisibleCatalogs.@Nullable Offer upcoming) {
    /** A requirement's installed operator, and the candidate that represents it in the solver. */
    record Current(InstalledRelease operator, CandidateRelease release) {}

    RequirementCandidates(
            PackageRequirement requirement,
            @Nullable Current installed,
            String channel,
            List<VisibleCatalogs.Offer> offers,
            List<UpgradeHeldBackNote> notes,
            GroupResolutionOutcome.@Nullable Failed failure) {
        this(requirement, installed, channel, offers, notes, failure, false, null);
    }

    static RequirementCandidates failed(
            PackageRequirement requirement, @Nullable Current installed, GroupResolutionOutcome.Failed failure) {
        return new RequirementCandidates(requirement, installed, "", List.of(), List.of(), failure);
    }

    RequirementCandidates asRollback() {
        return new RequirementCandidates(requirement, installed, channel, offers, notes, failure, true, null);
    }

    RequirementCandidates before(VisibleCatalogs.@Nullable Offer next) {
        return new RequirementCandidates(requirement, installed, channel, offers, notes, failure, needsRollback, next);
    }

    /** A copy without upgrades, with a note that says why. */
    RequirementCandidates withoutUpgrades(UpgradeHeldBackNote why) {
        List<UpgradeHeldBackNote> all =
                Stream.concat(Stream.of(why), notes.stream()).toList();
        return new RequirementCandidates(
                requirement, installed, channel, List.of(), all, failure, needsRollback, upcoming);
    }

    RequirementCandidates failing(GroupResolutionOutcome.Failed why) {
        return new RequirementCandidates(requirement, installed, "", List.of(), List.of(), why, needsRollback, null);
    }

    String name() {
        return requirement.name();
    }

    String packageName() {
        return requirement.packageName();
    }

    Optional<CandidateRelease> current() {
        return Optional.ofNullable(installed).map(Current::release);
    }

    /** Best first; the installed release comes last. */
    List<CandidateRelease> releases() {
        return Stream.concat(offers.stream().map(VisibleCatalogs.Offer::release), current().stream())
                .toList();
    }
}
