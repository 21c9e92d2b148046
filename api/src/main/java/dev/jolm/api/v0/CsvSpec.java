package dev.jolm.api.v0;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Gvk;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an operator's author declares about a release. Parts that Kubernetes defines stay JSON trees. */
public record CsvSpec(
        @CrdRequiredField @CrdFieldDescription("Human-readable name.")
        String displayName,

        @CrdFieldDescription("Description, in Markdown.") String description,

        @CrdFieldDescription("Semantic version of the release.")
        String version,

        @CrdFieldDescription("Distinguishes builds of the same version.")
        String release,

        @CrdFieldDescription("The ClusterServiceVersion in this namespace that this one replaces.")
        String replaces,

        @CrdFieldDescription("Releases that an upgrade to this one skips.")
        List<String> skips,

        @CrdFieldDescription("The minimum Kubernetes version that the operator supports.")
        String minKubeVersion,

        @CrdRequiredField @CrdFieldDescription("The operator's Deployments and permissions.") @Nullable
        Install install,

        @CrdFieldDescription("The install modes that the operator supports.")
        List<InstallMode.Support> installModes,

        @CrdFieldDescription("CRDs that the operator owns or requires.") @Nullable
        CrdDefinitions customresourcedefinitions,

        @CrdFieldDescription("Aggregated APIs that the operator owns or requires.") @Nullable
        ApiServiceDefinitions apiservicedefinitions,

        @CrdFieldDescription("Admission and conversion webhooks that the operator serves.")
        List<Webhook> webhookdefinitions,

        @CrdFieldDescription("Other APIs that the cluster must serve.")
        List<Gvk> nativeAPIs,

        @CrdFieldDescription("Images that the operator may run.")
        List<RelatedImage> relatedImages,

        List<Icon> icon,
        List<String> keywords,
        List<Link> links,
        List<Maintainer> maintainers,
        String maturity,
        @Nullable Link provider,
        Map<String, String> labels,
        Map<String, String> annotations,
        @CrdFieldDescription("Has no effect.") @Nullable ObjectNode selector,
        @CrdFieldDescription("Has no effect.") @Nullable ObjectNode cleanup) {

    public String strategy() {
        return install == null ? "" : install.strategy;
    }

    public List<Deployment> deployments() {
        return details().deployments;
    }

    public List<Permission> permissions() {
        return details().permissions;
    }

    public List<Permission> clusterPermissions() {
        return details().clusterPermissions;
    }

    public List<CrdDescription> ownedCrds() {
        return customresourcedefinitions == null ? List.of() : customresourcedefinitions.owned;
    }

    public List<CrdDescription> requiredCrds() {
        return customresourcedefinitions == null ? List.of() : customresourcedefinitions.required;
    }

    public List<ApiServiceDescription> ownedApiServices() {
        return apiservicedefinitions == null ? List.of() : apiservicedefinitions.owned;
    }

    public List<ApiServiceDescription> requiredApiServices() {
        return apiservicedefinitions == null ? List.of() : apiservicedefinitions.required;
    }

    private InstallDetails details() {
        return install == null || install.spec == null
                ? new InstallDetails(List.of(), List.of(), List.of())
                : install.spec;
    }

    public record Install(
            @CrdRequiredField @CrdFieldDescription("Always deployment.")
            String strategy,

            @Nullable InstallDetails spec) {}

    public record InstallDetails(
            @CrdRequiredField List<Deployment> deployments,

            @CrdFieldDescription("RBAC permissions in each target namespace.")
            List<Permission> permissions,

            @CrdFieldDescription("Cluster-wide RBAC permissions.")
            List<Permission> clusterPermissions) {}

    public record Deployment(
            @CrdRequiredField String name,

            @CrdFieldDescription("Labels of the Deployment.")
            Map<String, String> label,

            @CrdRequiredField @CrdFieldDescription("The spec of an apps/v1 Deployment.") @Nullable
            ObjectNode spec) {}

    public record Permission(
            @CrdRequiredField String serviceAccountName,
            @CrdRequiredField List<PolicyRule> rules) {}

    public record PolicyRule(
            @CrdRequiredField List<String> verbs,
            List<String> apiGroups,
            List<String> resources,
            List<String> resourceNames,
            List<String> nonResourceURLs) {}

    public record CrdDefinitions(List<CrdDescription> owned, List<CrdDescription> required) {}

    public record CrdDescription(
            @CrdRequiredField @CrdFieldDescription("The CRD's name: plural.group.")
            String name,

            @CrdRequiredField String version,
            @CrdRequiredField String kind,
            String displayName,
            String description,
            List<CreatedResource> resources,
            List<Descriptor> specDescriptors,
            List<Descriptor> statusDescriptors,
            List<Descriptor> actionDescriptors) {

        public Gvk gvk() {
            int dot = name.indexOf('.');
            return new Gvk(dot < 0 ? "" : name.substring(dot + 1), version, kind);
        }
    }

    public record ApiServiceDefinitions(List<ApiServiceDescription> owned, List<ApiServiceDescription> required) {}

    public record ApiServiceDescription(
            @CrdRequiredField @CrdFieldDescription("The resource's plural name.")
            String name,

            @CrdRequiredField String group,
            @CrdRequiredField String version,
            @CrdRequiredField String kind,

            @CrdFieldDescription("The Deployment that serves the API.")
            String deploymentName,

            @CrdFieldDescription("The port that it listens on; 443 if absent.") @Nullable
            Integer containerPort,

            String displayName,
            String description,
            List<CreatedResource> resources,
            List<Descriptor> specDescriptors,
            List<Descriptor> statusDescriptors,
            List<Descriptor> actionDescriptors) {

        public Gvk gvk() {
            return new Gvk(group, version, kind);
        }
    }

    public record CreatedResource(String name, String version, String kind) {}

    public record Descriptor(
            @CrdRequiredField String path,
            String displayName,
            String description,
            @JsonProperty("x-descriptors") List<String> hints,

            @JsonInclude(JsonInclude.Include.NON_NULL) @CrdFieldDescription("Any JSON value.") @Nullable
            JsonNode value) {}

    public record Webhook(
            @CrdRequiredField
            @CrdFieldDescription("ValidatingAdmissionWebhook, MutatingAdmissionWebhook or ConversionWebhook.")
            String type,

            @CrdRequiredField @CrdFieldDescription("The webhook's name, and the name prefix of its configuration.")
            String generateName,

            @CrdFieldDescription("The Deployment that serves the webhook.")
            String deploymentName,

            @CrdFieldDescription("The port of the Service; 443 if absent.") @Nullable
            Integer containerPort,

            @CrdFieldDescription("Number or name of the port that pods listen on; containerPort if absent.") @Nullable
            JsonNode targetPort,

            String webhookPath,
            @CrdRequiredField List<String> admissionReviewVersions,
            @CrdRequiredField String sideEffects,
            List<ObjectNode> rules,
            String failurePolicy,
            String matchPolicy,
            String reinvocationPolicy,
            @Nullable ObjectNode objectSelector,
            @Nullable Integer timeoutSeconds,

            @CrdFieldDescription("The owned CRDs that a conversion webhook converts.")
            List<String> conversionCRDs) {}

    public record RelatedImage(
            String name, @CrdRequiredField String image) {}

    public record Link(String name, String url) {}

    public record Maintainer(String name, String email) {}
}
