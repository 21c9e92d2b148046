package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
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
            @CrdRequiredField @CrdFieldDescription("The ClusterServiceVersions that this InstallPlan installs.")
            List<String> clusterServiceVersionNames,

            @CrdRequiredField @CrdFieldDescription("Automatic or Manual.")
            String approval,

            @CrdRequiredField @CrdFieldDescription("Set to true to approve a Manual InstallPlan.")
            boolean approved,

            @CrdFieldDescription("Sequence number of this InstallPlan in its namespace.")
            long generation,

            String source,
            String sourceNamespace) {}

    public record Status(
            @CrdRequiredField @CrdFieldDescription("RequiresApproval, Installing, Complete or Failed.")
            String phase,

            @CrdFieldDescription("What blocks the InstallPlan and how to fix it.")
            String message,

            @CrdRequiredField List<String> catalogSources,

            @CrdFieldDescription("One step for each object.")
            List<Step> plan,

            @CrdFieldDescription("The bundles that come from images.")
            List<BundleLookup> bundleLookups,

            List<Condition> conditions,

            @CrdFieldDescription("The ServiceAccount whose permissions are used to run the steps.") @Nullable
            ObjectReference attenuatedServiceAccountRef,

            String startTime) {}

    public record Step(
            @CrdRequiredField @CrdFieldDescription("The release that the object belongs to.")
            String resolving,

            @CrdRequiredField StepResource resource,

            @CrdRequiredField @CrdFieldDescription("Unknown until it has run; then Created, Present or WaitingForApi.")
            String status,

            @Nullable Boolean optional) {
        public boolean hasStatus(StepStatus other) {
            return status.equals(other.name());
        }
    }

    public record StepResource(
            @CrdRequiredField String group,
            @CrdRequiredField String version,
            @CrdRequiredField String kind,
            @CrdRequiredField String name,
            @CrdRequiredField String sourceName,
            @CrdRequiredField String sourceNamespace,

            @CrdFieldDescription("A reference to the object's manifest.")
            String manifest) {}

    public record BundleLookup(
            @CrdRequiredField @CrdFieldDescription("The bundle image.")
            String path,

            @CrdRequiredField @CrdFieldDescription("The release's name.")
            String identifier,

            @CrdRequiredField String replaces,
            @CrdRequiredField ObjectReference catalogSourceRef,
            String properties,
            List<Condition> conditions) {}
}
