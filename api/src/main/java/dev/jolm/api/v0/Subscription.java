package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.RemovedApi;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A request to install a package in a namespace and keep it up to date. */
public record Subscription(ObjectNode json, Spec spec, Status status) implements Resource {
    public static final ApiType TYPE =
            ApiType.namespaced("operators.coreos.com/v1alpha1", "Subscription", "subscriptions");

    public static Subscription of(ObjectNode json) {
        return new Subscription(
                json,
                Json.bind(json.path("spec"), Spec.class, "spec"),
                Json.bind(json.path("status"), Status.class, "status"));
    }

    public ObjectKey catalog() {
        return new ObjectKey(spec.sourceNamespace, spec.source);
    }

    public Optional<Condition> condition(SubscriptionConditionType type) {
        return Condition.find(status.conditions(), type);
    }

    /** The condition of this type, if its status is True. */
    public Optional<Condition> trueCondition(SubscriptionConditionType type) {
        return condition(type).filter(Condition::holds);
    }

    /** A misspelled Manual also counts, because an unapproved upgrade cannot be undone. */
    public boolean needsApproval() {
        return UntrustedTextFormatter.nearest(spec.installPlanApproval, List.of(InstallPlan.MANUAL))
                .isPresent();
    }

    /**
     * Whether a package's bundles are converted from removed APIs. The package's own Subscription decides. A dependency
     * without a Subscription yet is converted if any other Subscription asks for it.
     */
    public static boolean converts(List<Subscription> subscriptions, String packageName) {
        List<Subscription> own = subscriptions.stream()
                .filter(one -> one.spec.name.equals(packageName))
                .toList();
        return (own.isEmpty() ? subscriptions : own)
                .stream()
                        .anyMatch(one -> Boolean.parseBoolean(
                                one.annotation(RemovedApi.CONVERT).orElse("")));
    }

    public record Spec(
            @CrdRequiredField @CrdFieldDescription("The package to install.")
            String name,

            @CrdRequiredField @CrdFieldDescription("Name of the CatalogSource that has the package.")
            String source,

            @CrdRequiredField @CrdFieldDescription("Namespace of that CatalogSource.")
            String sourceNamespace,

            @CrdFieldDescription("The channel to follow. If unset, the package's default channel is preferred.")
            String channel,

            @CrdFieldDescription("The release to install first, instead of the newest in the channel.")
            String startingCSV,

            @CrdFieldDescription(
                    "Manual, even if misspelled, makes every InstallPlan wait for approval. Any other value means Automatic.")
            String installPlanApproval,

            @CrdFieldDescription("Overrides for the operator's Deployments.") @Nullable
            Config config) {}

    public record Config(
            @CrdFieldDescription("Environment variables for every container; they replace those of the same name.")
            List<ObjectNode> env,

            @CrdFieldDescription("Added to every container.")
            List<ObjectNode> envFrom,

            @CrdFieldDescription("Added to every pod.") List<ObjectNode> tolerations,

            @CrdFieldDescription("Added to every pod; they replace those of the same name.")
            List<ObjectNode> volumes,

            @CrdFieldDescription("Added to every container; they replace those of the same name.")
            List<ObjectNode> volumeMounts,

            @CrdFieldDescription("Replaces the resources of every container.") @Nullable
            ObjectNode resources,

            @CrdFieldDescription("Replaces the node selector of every pod.")
            Map<String, String> nodeSelector,

            @CrdFieldDescription(
                    "Each field that is set replaces the same field of the pod's affinity; an empty field removes it.")
            @Nullable
            ObjectNode affinity,

            @CrdFieldDescription("Added to Deployments and pods; existing keys take precedence.")
            Map<String, String> annotations,

            @CrdFieldDescription("Has no effect.") @Nullable ObjectNode selector) {}

    public record Status(
            @CrdFieldDescription("The most recently resolved ClusterServiceVersion.")
            String currentCSV,

            @CrdFieldDescription("The installed ClusterServiceVersion.")
            String installedCSV,

            @CrdFieldDescription("UpgradePending, AtLatestKnown or UpgradeFailed.")
            String state,

            String reason,

            @CrdFieldDescription("The latest InstallPlan.") @Nullable
            ObjectReference installPlanRef,

            @CrdFieldDescription("The legacy form of installPlanRef.") @Nullable
            PlanReference installplan,

            @Nullable Long installPlanGeneration,

            @CrdFieldDescription("The health of every CatalogSource that is visible from this namespace.")
            List<CatalogHealth> catalogHealth,

            @CrdFieldDescription(
                    "Ready reports whether the operator is installed and running. Other conditions are present while they apply.")
            List<Condition> conditions,

            @CrdRequiredField String lastUpdated) {}

    public record PlanReference(
            @CrdRequiredField String apiVersion,
            @CrdRequiredField String kind,
            @CrdRequiredField String name,
            @CrdRequiredField String uuid) {}

    public record CatalogHealth(
            @CrdRequiredField ObjectReference catalogSourceRef,
            @CrdRequiredField boolean healthy,
            @CrdRequiredField String lastUpdated) {}
}
