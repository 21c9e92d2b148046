package dev.jolm.engine.resolve;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lets a user approve a missing dependency without the upgrades that would otherwise share its InstallPlan. */
final class MissingDependencyPrioritizer {
    private MissingDependencyPrioritizer() {}

    /** Runs {@code solver}, and defers upgrades wherever a missing dependency can be installed without them. */
    static List<Resolution.Group> groups(
            List<RequirementCandidates> all, Function<List<RequirementCandidates>, List<Resolution.Group>> solver) {
        List<RequirementCandidates> requirements = all;
        List<Resolution.Group> groups = solver.apply(requirements);
        for (Resolution.Group mixed :
                groups.stream().filter(MissingDependencyPrioritizer::isMixed).toList()) {
            List<RequirementCandidates> withoutUpgrades = requirements.stream()
                    .map(candidates -> withoutUpgrade(candidates, mixed))
                    .toList();
            List<Resolution.Group> apart = solver.apply(withoutUpgrades);
            if (repairs(mixed, apart)) {
                requirements = withoutUpgrades;
                groups = apart;
            }
        }
        return groups;
    }

    private static boolean isMixed(Resolution.Group group) {
        List<Resolution.Member> members = group.members();
        return members.stream().anyMatch(Resolution.Member::lacksDependency)
                && members.stream().noneMatch(Resolution.Member::needsRollback)
                && members.stream()
                        .anyMatch(member -> member.requirement().has(PackageRequirement.Option.NEEDS_APPROVAL))
                && choices(group).anyMatch(choice -> isUpgrade(choice, group))
                && choices(group).anyMatch(choice -> !isUpgrade(choice, group));
    }

    private static RequirementCandidates withoutUpgrade(RequirementCandidates candidates, Resolution.Group mixed) {
        return choices(mixed)
                .filter(choice ->
                        candidates.installed() != null && choice.requirements().contains(candidates.name()))
                .findFirst()
                .map(upgrade -> candidates.withoutUpgrades(UpgradeHeldBackNote.of(
                        UpgradeHeldBackNote.Reason.AwaitingDependency,
                        upgrade.bundle().name() + " waits until a missing dependency is installed again.")))
                .orElse(candidates);
    }

    /** A repair must not install a package that the upgrades do not need, because it could block them later. */
    private static boolean repairs(Resolution.Group mixed, List<Resolution.Group> apart) {
        Set<String> names =
                mixed.members().stream().map(Resolution.Member::name).collect(toSet());
        List<Resolution.Group> pieces = apart.stream()
                .filter(group ->
                        group.members().stream().map(Resolution.Member::name).anyMatch(names::contains))
                .toList();
        Set<String> installed = packages(pieces);
        return pieces.stream().noneMatch(group -> group.outcome() instanceof GroupResolutionOutcome.Failed)
                && !installed.isEmpty()
                && packages(List.of(mixed)).containsAll(installed);
    }

    private static boolean isUpgrade(SelectedBundle choice, Resolution.Group group) {
        return group.members().stream()
                .anyMatch(member -> !member.requirement().installed().isEmpty()
                        && choice.requirements().contains(member.name()));
    }

    private static Set<String> packages(List<Resolution.Group> groups) {
        return groups.stream()
                .flatMap(MissingDependencyPrioritizer::choices)
                .map(choice -> choice.bundle().packageName())
                .collect(toSet());
    }

    private static Stream<SelectedBundle> choices(Resolution.Group group) {
        return group.outcome().choices().stream();
    }
}
