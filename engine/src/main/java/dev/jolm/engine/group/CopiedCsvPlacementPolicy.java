package dev.jolm.engine.group;

import dev.jolm.api.Labels;
import dev.jolm.api.v0.ClusterServiceVersion;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Decides which namespaces get a copy of a CSV.
 *
 * @param disabled whether copies are disabled for operators that watch all namespaces
 * @param protectedNamespaces the namespaces that keep their copies even then
 */
public record CopiedCsvPlacementPolicy(boolean disabled, Set<String> protectedNamespaces) {
    private static final Duration MIN_DEBOUNCE = Duration.ofSeconds(1);
    private static final Duration DEBOUNCE_PER_COPY = Duration.ofMillis(100);
    private static final Duration MAX_DEBOUNCE = Duration.ofMinutes(1);

    /** The target namespaces in an original CSV's annotation. {@link TargetNamespaceCalculator#ALL} means all namespaces. */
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

    /** Whether missing copies are created. Existing copies are updated in any phase. */
    public static boolean shouldCreateCopies(ClusterServiceVersion csv) {
        return !csv.status().phase().isEmpty()
                && !csv.isDeleting()
                && !OperatorGroupFailureReason.includes(csv.status().reason())
                && csv.annotation(Labels.OPERATOR_NAMESPACE).isPresent();
    }

    /** How long a phase other than Succeeded must last before it is written to this many copies. */
    public static Duration debounceDelay(int copies) {
        return Collections.min(List.of(MIN_DEBOUNCE.plus(DEBOUNCE_PER_COPY.multipliedBy(copies)), MAX_DEBOUNCE));
    }

    public boolean belongsIn(String namespace, ClusterServiceVersion csv) {
        List<String> targets = targets(csv);
        boolean targeted = targets.contains(TargetNamespaceCalculator.ALL)
                ? !disabled || protectedNamespaces.contains(namespace)
                : targets.contains(namespace);
        return targeted && !namespace.equals(csv.namespace());
    }
}
