package dev.jolm.engine.group;

import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.OperatorGroup;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;

/** Whether a CSV is a member of the OperatorGroup in its namespace. */
public sealed interface OperatorGroupMembership {
    /** The CSV may run, and gets these annotations. */
    record Member(OperatorGroup group, Map<String, String> annotations) implements OperatorGroupMembership {}

    /**
     * The CSV is Failed until the cause is fixed.
     *
     * @param message the cause and its remedy
     * @param annotations the annotations that it still gets; others are left unchanged
     * @param conflictingGroup the conflicting OperatorGroup in another namespace
     */
    record Rejected(
            OperatorGroupFailureReason reason,
            String message,
            boolean deleteDeployments,
            Map<String, String> annotations,
            Optional<ObjectKey> conflictingGroup)
            implements OperatorGroupMembership {
        public Rejected(
                OperatorGroupFailureReason reason,
                String message,
                boolean deleteDeployments,
                Map<String, String> annotations) {
            this(reason, message, deleteDeployments, annotations, Optional.empty());
        }
    }

    /** The OperatorGroup is not ready. Nothing new is installed, and running operators keep running. */
    record Waiting(String reason, String message) implements OperatorGroupMembership {}

    /**
     * The annotations for members. With no target namespaces that annotation is omitted, because an empty value means
     * all.
     */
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
