package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Description;
import dev.jolm.api.Required;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a ClusterServiceVersion stands in its life. */
public record CsvStatus(
        @Description("Pending, InstallReady, Installing, Succeeded, Failed, Replacing or Deleting.")
        String phase,

        @Description("Why it is in that phase, in one word.")
        String reason,

        @Description("The cause and its remedy.") String message,
        String lastUpdateTime,
        String lastTransitionTime,
        @Description("The latest phases, oldest first.") List<Transition> conditions,

        @Description("What the operator needs, and whether the cluster has it.")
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
