package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lifecycle state of a ClusterServiceVersion. */
public record CsvStatus(
        @CrdFieldDescription("Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting.")
        String phase,

        @CrdFieldDescription("A CamelCase reason for the current phase.")
        String reason,

        @CrdFieldDescription("Details of the current phase, including how to fix any problem.")
        String message,

        String lastUpdateTime,
        String lastTransitionTime,

        @CrdFieldDescription("The most recent phase transitions, oldest first.")
        List<Transition> conditions,

        @CrdFieldDescription("The operator's requirements, and whether the cluster meets each one.")
        List<Requirement> requirementStatus,

        @CrdFieldDescription("When a serving certificate was last issued.")
        String certsLastUpdated,

        @CrdFieldDescription("When that certificate will be renewed.")
        String certsRotateAt,

        @CrdFieldDescription("Never set.") @Nullable ObjectNode cleanup) {

    public record Transition(
            String phase, String reason, String message, String lastUpdateTime, String lastTransitionTime) {}

    public record Requirement(
            @CrdRequiredField String group,
            @CrdRequiredField String version,
            @CrdRequiredField String kind,
            @CrdRequiredField String name,
            @CrdRequiredField String status,
            @CrdRequiredField String message,
            String uuid,
            List<Dependent> dependents) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }

    public record Dependent(
            @CrdRequiredField String group,
            @CrdRequiredField String version,
            @CrdRequiredField String kind,
            @CrdRequiredField String status,
            String message,
            String uuid) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }
}
