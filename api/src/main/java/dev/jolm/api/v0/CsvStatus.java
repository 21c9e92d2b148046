package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.CrdFieldDoc;
import dev.jolm.api.RequiredField;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lifecycle state of a ClusterServiceVersion. */
public record CsvStatus(
        @CrdFieldDoc("Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting.")
        String phase,

        @CrdFieldDoc("A CamelCase reason for the current phase.")
        String reason,

        @CrdFieldDoc("Details of the current phase, including how to fix any problem.")
        String message,

        String lastUpdateTime,
        String lastTransitionTime,

        @CrdFieldDoc("The most recent phase transitions, oldest first.")
        List<Transition> conditions,

        @CrdFieldDoc("The operator's requirements, and whether the cluster meets each one.")
        List<Requirement> requirementStatus,

        @CrdFieldDoc("When a serving certificate was last issued.")
        String certsLastUpdated,

        @CrdFieldDoc("When that certificate will be renewed.")
        String certsRotateAt,

        @CrdFieldDoc("Never set.") @Nullable ObjectNode cleanup) {

    public record Transition(
            String phase, String reason, String message, String lastUpdateTime, String lastTransitionTime) {}

    public record Requirement(
            @RequiredField String group,
            @RequiredField String version,
            @RequiredField String kind,
            @RequiredField String name,
            @RequiredField String status,
            @RequiredField String message,
            String uuid,
            List<Dependent> dependents) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }

    public record Dependent(
            @RequiredField String group,
            @RequiredField String version,
            @RequiredField String kind,
            @RequiredField String status,
            String message,
            String uuid) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }
}
