package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDoc;
import dev.jolm.api.Json;
import dev.jolm.api.Required;
import dev.jolm.api.Resource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects that an install or upgrade writes, and its progress. */
public record InstallPlan(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("operators.coreos.com/v1alpha1", "InstallPlan", "installplans");

    public static final String AUTOMATIC = "Automatic";
    public static final String MANUAL = "Manual";

    public static InstallPlan of(ObjectNode json) {
        return new InstallPlan(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    public boolean isIn(InstallPlanPhase phase) {
        return status.phase().equals(phase.name());
    }

    public boolean isComplete() {
        return isIn(InstallPlanPhase.Complete);
    }

    public boolean awaitsApproval() {
        return !isDeleting() && !spec.approved() && isIn(InstallPlanPhase.RequiresApproval);
    }

    public Optional<Condition> condition(InstallPlanConditionType type) {
        return Condition.find(status.conditions(), type);
    }

    public record Spec(
            @Required @CrdFieldDoc("The ClusterServiceVersions that this InstallPlan installs.")
            List<String> clusterServiceVersionNames,

            @Required @CrdFieldDoc("Automatic or Manual.") String approval,

            @Required @CrdFieldDoc("Set to true to approve a Manual InstallPlan.")
            boolean approved,

            @CrdFieldDoc("Sequence number of this InstallPlan in its namespace.")
            long generation,

            String source,
            String sourceNamespace) {}

    public record Status(
            @Required @CrdFieldDoc("RequiresApproval, Installing, Complete or Failed.")
            String phase,

            @CrdFieldDoc("What blocks the InstallPlan and how to fix it.")
            String message,

            @Required List<String> catalogSources,
            @CrdFieldDoc("One step for each object.") List<Step> plan,

            @CrdFieldDoc("The bundles that come from images.")
            List<BundleLookup> bundleLookups,

            List<Condition> conditions,

            @CrdFieldDoc("The ServiceAccount whose permissions are used to run the steps.") @Nullable
            ObjectReference attenuatedServiceAccountRef,

            String startTime) {}

    public record Step(
            @Required @CrdFieldDoc("The release that the object belongs to.")
            String resolving,

            @Required StepResource resource,

            @Required @CrdFieldDoc("Unknown until it has run; then Created, Present or WaitingForApi.")
            String status,

            @Nullable Boolean optional) {
        public boolean hasStatus(StepStatus other) {
            return status.equals(other.name());
        }
    }

    public record StepResource(
            @Required String group,
            @Required String version,
            @Required String kind,
            @Required String name,
            @Required String sourceName,
            @Required String sourceNamespace,

            @CrdFieldDoc("A reference to the object's manifest.")
            String manifest) {}

    public record BundleLookup(
            @Required @CrdFieldDoc("The bundle image.") String path,
            @Required @CrdFieldDoc("The release's name.") String identifier,
            @Required String replaces,
            @Required ObjectReference catalogSourceRef,
            String properties,
            List<Condition> conditions) {}
}
