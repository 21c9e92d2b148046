package dev.jolm.engine.group;

import dev.jolm.api.v0.Condition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.OperatorGroupConditionType;
import java.util.List;
import java.util.Optional;

/** The one usable OperatorGroup of a namespace, or why there is none. */
public sealed interface OperatorGroupLookupResult {
    /** The transient reason for an OperatorGroup whose status does not reflect its spec yet. */
    String NOT_READY = "OperatorGroupNotReady";

    record Usable(OperatorGroup group) implements OperatorGroupLookupResult {}

    /** The message gives the cause and its remedy. */
    record Unusable(String reason, String message) implements OperatorGroupLookupResult {}

    /** Chooses from all OperatorGroups in a namespace. */
    static OperatorGroupLookupResult of(String namespace, List<OperatorGroup> groups) {
        if (groups.isEmpty()) {
            return new Unusable(
                    OperatorGroupFailureReason.NoOperatorGroup.name(),
                    "no operator group found that is managing this namespace: create one OperatorGroup in namespace "
                            + namespace);
        }
        if (groups.size() > 1) {
            return new Unusable(
                    OperatorGroupFailureReason.TooManyOperatorGroups.name(),
                    OperatorGroupStatusCalculator.tooMany(groups));
        }
        return of(groups.get(0));
    }

    private static OperatorGroupLookupResult of(OperatorGroup group) {
        Optional<Condition> fault = TargetNamespaceCalculator.invalidSpecCondition(group)
                .or(() -> Condition.find(
                        group.status().conditions(), OperatorGroupConditionType.OperatorGroupServiceAccount));
        if (fault.isPresent()) {
            return new Unusable(fault.get().reason(), fault.get().message());
        }
        if (!OperatorGroupStatusCalculator.reflectsSpec(group)) {
            return new Unusable(NOT_READY, "waiting for the status of " + group.describe());
        }
        if (group.status().namespaces().isEmpty()) {
            return new Unusable(
                    OperatorGroupFailureReason.NoTargetNamespaces.name(),
                    "the selector of " + group.describe()
                            + " matches no namespace; label a namespace to match it, or change spec.selector");
        }
        return new Usable(group);
    }
}
