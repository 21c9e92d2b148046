package dev.jolm.engine.group;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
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
public record CopiedCsvRules(boolean disabled, Set<String> protectedNamespaces) {
    private static final Duration SHORTEST_SETTLING = Duration.ofSeconds(1);
    private static final Duration SETTLING_PER_COPY = Duration.ofMillis(100);
    private static final Duration LONGEST_SETTLING = Duration.ofMinutes(1);

    /** The targets that an original is annotated with, of which {@link TargetNamespaces#ALL} stands for all. */
    public static List<String> targets(ClusterServiceVersion csv) {
        String reason = csv.status().reason();
        if (csv.isCopy()
                || reason.equals(OperatorGroupFailureReason.InterOperatorGroupOwnerConflict.name())
                || reason.equals(OperatorGroupFailureReason.NoTargetNamespaces.name())) {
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
                && !OperatorGroupFailureReason.includes(csv.status().reason())
                && csv.annotation(Labels.OPERATOR_NAMESPACE).isPresent();
    }

    /** How long a phase other than Succeeded must last before it is worth this many writes. */
    public static Duration settling(int copies) {
        return Collections.min(
                List.of(SHORTEST_SETTLING.plus(SETTLING_PER_COPY.multipliedBy(copies)), LONGEST_SETTLING));
    }

    public boolean belongsIn(String namespace, ClusterServiceVersion csv) {
        List<String> targets = targets(csv);
        boolean targeted = targets.contains(TargetNamespaces.ALL)
                ? !disabled || protectedNamespaces.contains(namespace)
                : targets.contains(namespace);
        return targeted && !namespace.equals(csv.namespace());
    }
}
