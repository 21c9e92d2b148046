package dev.jolm.resolver;

import static java.util.stream.Collectors.toSet;

import dev.jolm.model.upgrade.UpgradePolicy;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lets a person approve a missing dependency without the upgrades that would otherwise share its InstallPlan. */
final class RepairsFirst {
    private RepairsFirst() {}

    /** What {@code solver} makes of the demands, with upgrades put off wherever a repair works without them. */
    static List<Resolution.Group> groups(List<Demand> all, Function<List<Demand>, List<Resolution.Group>> solver) {
        List<Demand> demands = all;
        List<Resolution.Group> groups = solver.apply(demands);
        for (Resolution.Group mixed :
                groups.stream().filter(RepairsFirst::isMixed).toList()) {
            List<Demand> staying = demands.stream()
                    .map(demand -> withoutUpgrade(demand, mixed))
                    .toList();
            List<Resolution.Group> apart = solver.apply(staying);
            if (repairs(mixed, apart)) {
                demands = staying;
                groups = apart;
            }
        }
        return groups;
    }

    private static boolean isMixed(Resolution.Group group) {
        List<Standing> members = group.members();
        return members.stream().anyMatch(Standing::lacksDependency)
                && members.stream().noneMatch(Standing::goesBack)
                && members.stream()
                        .map(Standing::subscription)
                        .anyMatch(one -> one.needsApproval() || UpgradePolicy.holdsNewPermissions(one))
                && choices(group).anyMatch(choice -> isUpgrade(choice, group))
                && choices(group).anyMatch(choice -> !isUpgrade(choice, group));
    }

    private static Demand withoutUpgrade(Demand demand, Resolution.Group mixed) {
        return choices(mixed)
                .filter(choice ->
                        demand.installed() != null && choice.subscriptions().contains(demand.name()))
                .findFirst()
                .map(upgrade -> demand.staying(Failures.note(
                        Note.Reason.AwaitingDependency,
                        upgrade.bundle().name() + " waits until a missing dependency is installed again.")))
                .orElse(demand);
    }

    /** Not with a package that the upgrades would do without, as that could stand in their way afterwards. */
    private static boolean repairs(Resolution.Group mixed, List<Resolution.Group> apart) {
        Set<String> names = mixed.members().stream().map(Standing::name).collect(toSet());
        List<Resolution.Group> pieces = apart.stream()
                .filter(group -> group.members().stream().map(Standing::name).anyMatch(names::contains))
                .toList();
        Set<String> installed = packages(pieces);
        return pieces.stream().noneMatch(group -> group.outcome() instanceof Outcome.Failed)
                && !installed.isEmpty()
                && packages(List.of(mixed)).containsAll(installed);
    }

    private static boolean isUpgrade(Choice choice, Resolution.Group group) {
        return group.members().stream()
                .anyMatch(member ->
                        member.installed() != null && choice.subscriptions().contains(member.name()));
    }

    private static Set<String> packages(List<Resolution.Group> groups) {
        return groups.stream()
                .flatMap(RepairsFirst::choices)
                .map(choice -> choice.bundle().packageName())
                .collect(toSet());
    }

    private static Stream<Choice> choices(Resolution.Group group) {
        return group.outcome() instanceof Outcome.Solved solved ? solved.choices().stream() : Stream.empty();
    }
}
