package dev.jolm.model.api;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.model.crd.Doc;
import dev.jolm.model.crd.Required;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The objects that an install or upgrade writes, and how far it has come. */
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
            @Required @Doc("The releases that the plan installs.")
            List<String> clusterServiceVersionNames,

            @Required @Doc("Automatic or Manual.") String approval,

            @Required @Doc("Set to true to let a Manual plan run.")
            boolean approved,

            @Doc("Counts the plans of a namespace.") long generation,
            String source,
            String sourceNamespace) {}

    public record Status(
            @Required @Doc("RequiresApproval, Installing, Complete or Failed.")
            String phase,

            @Doc("What holds the plan up, and the remedy.") String message,
            @Required List<String> catalogSources,
            @Doc("One step for each object.") List<Step> plan,
            @Doc("The bundles that come from images.") List<BundleLookup> bundleLookups,
            List<Condition> conditions,

            @Doc("The account whose rights the steps run with.") @Nullable
            ObjectReference attenuatedServiceAccountRef,

            String startTime) {}

    public record Step(
            @Required @Doc("The release that the object belongs to.")
            String resolving,

            @Required StepResource resource,

            @Required @Doc("Unknown until it has run; then Created, Present or WaitingForApi.")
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
            @Doc("Where the object's content is found.") String manifest) {}

    public record BundleLookup(
            @Required @Doc("The bundle image.") String path,
            @Required @Doc("The release's name.") String identifier,
            @Required String replaces,
            @Required ObjectReference catalogSourceRef,
            String properties,
            List<Condition> conditions) {}
}
