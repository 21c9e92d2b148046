package dev.jolm.planner.group;

import dev.jolm.model.Labels;
import dev.jolm.model.api.ClusterServiceVersion;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Where a CSV has copies.
 *
 * @param disabled whether operators that serve all namespaces go without copies
 * @param protectedNamespaces those that keep such copies all the same
 */
public record CopyRules(boolean disabled, Set<String> protectedNamespaces) {
    private static final Duration SHORTEST_SETTLING = Duration.ofSeconds(1);
    private static final Duration SETTLING_PER_COPY = Duration.ofMillis(100);
    private static final Duration LONGEST_SETTLING = Duration.ofMinutes(1);

    /** The targets that an original is annotated with, of which {@link Targets#ALL} stands for all. */
    public static List<String> targets(ClusterServiceVersion csv) {
        String reason = csv.status().reason();
        if (csv.isCopy()
                || reason.equals(GroupReason.InterOperatorGroupOwnerConflict.name())
                || reason.equals(GroupReason.NoTargetNamespaces.name())) {
            return List.of();
        }
        return csv.annotation(Labels.TARGET_NAMESPACES)
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
    }

    /** Whether missing copies are made. Those that exist follow the original in any phase. */
    public static boolean spreads(ClusterServiceVersion csv) {
        return !csv.status().phase().isEmpty()
                && !csv.isDeleting()
                && !GroupReason.includes(csv.status().reason())
                && csv.annotation(Labels.OPERATOR_NAMESPACE).isPresent();
    }

    /** How long a phase other than Succeeded must last before it is worth this many writes. */
    public static Duration settling(int copies) {
        return Collections.min(
                List.of(SHORTEST_SETTLING.plus(SETTLING_PER_COPY.multipliedBy(copies)), LONGEST_SETTLING));
    }

    public boolean belongsIn(String namespace, ClusterServiceVersion csv) {
        List<String> targets = targets(csv);
        boolean targeted = targets.contains(Targets.ALL)
                ? !disabled || protectedNamespaces.contains(namespace)
                : targets.contains(namespace);
        return targeted && !namespace.equals(csv.namespace());
    }
}
