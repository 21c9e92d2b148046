package dev.jolm.engine.group;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.OperatorGroup;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Where a CSV stands with the OperatorGroup of its namespace. */
public sealed interface OperatorGroupMembership {
    /** It may run, with these annotations. */
    record Member(OperatorGroup group, Map<String, String> annotations) implements OperatorGroupMembership {}

    /**
     * It fails until someone fixes the cause.
     *
     * @param message the cause and its remedy
     * @param annotations those that it gets all the same; others stay as they are
     * @param rival the group in another namespace that is in its way
     */
    record Refused(
            OperatorGroupFailureReason reason,
            String message,
            boolean deleteDeployments,
            Map<String, String> annotations,
            Optional<ObjectKey> rival)
            implements OperatorGroupMembership {
        public Refused(
                OperatorGroupFailureReason reason,
                String message,
                boolean deleteDeployments,
                Map<String, String> annotations) {
            this(reason, message, deleteDeployments, annotations, Optional.empty());
        }
    }

    /** The group is not ready. Nothing new is installed, and what runs is left running. */
    record Waiting(String reason, String message) implements OperatorGroupMembership {}

    /** The annotations of a group's members. With no targets there is none for them, as an empty one means all. */
    static Map<String, String> annotations(OperatorGroup group) {
        Map<String, String> annotations = new TreeMap<>();
        annotations.put(Labels.OPERATOR_GROUP, group.name());
        annotations.put(Labels.OPERATOR_NAMESPACE, group.namespace());
        if (!group.status().namespaces().isEmpty()) {
            annotations.put(
                    Labels.TARGET_NAMESPACES,
                    group.isGlobal()
                            ? ""
                            : String.join(",", new TreeSet<>(group.status().namespaces())));
        }
        return annotations;
    }
}
