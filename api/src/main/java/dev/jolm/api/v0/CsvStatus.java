package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Description;
import dev.jolm.api.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lifecycle state of a ClusterServiceVersion. */
public record CsvStatus(
        @Description("Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting.")
        String phase,

        @Description("A CamelCase reason for the current phase.")
        String reason,

        @Description("Details of the current phase, including how to fix any problem.")
        String message,

        String lastUpdateTime,
        String lastTransitionTime,

        @Description("The most recent phase transitions, oldest first.")
        List<Transition> conditions,

        @Description("The operator's requirements, and whether the cluster meets each one.")
        List<Requirement> requirementStatus,

        @Description("When a serving certificate was last issued.")
        String certsLastUpdated,

        @Description("When that certificate will be renewed.")
        String certsRotateAt,

        @Description("Never set.") @Nullable ObjectNode cleanup) {

    public record Transition(
            String phase, String reason, String message, String lastUpdateTime, String lastTransitionTime) {}

    public record Requirement(
            @Required String group,
            @Required String version,
            @Required String kind,
            @Required String name,
            @Required String status,
            @Required String message,
            String uuid,
            List<Dependent> dependents) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }

    public record Dependent(
            @Required String group,
            @Required String version,
            @Required String kind,
            @Required String status,
            String message,
            String uuid) {
        public boolean hasStatus(RequirementStatus other) {
            return status.equals(other.name());
        }
    }
}
