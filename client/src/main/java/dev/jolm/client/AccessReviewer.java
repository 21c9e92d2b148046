package dev.jolm.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Resource;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import java.util.List;
import java.util.Optional;

/**
 * Checks permissions up front, so that the user learns which ones are missing. The API server still authorizes each
 * request.
 */
public final class AccessReviewer {
    private static final ApiType ACCESS_REVIEW =
            ApiType.clusterScoped("authorization.k8s.io/v1", "SelfSubjectAccessReview", "selfsubjectaccessreviews");
    private static final ApiType SELF_REVIEW =
            ApiType.clusterScoped("authentication.k8s.io/v1", "SelfSubjectReview", "selfsubjectreviews");

    /** A virtual resource that exists only in RBAC rules. */
    private static final ApiType INSTALLS = ApiType.clusterScoped("jolm.dev/v1", "Install", "installs");

    private final KubeClient kube;

    public AccessReviewer(KubeClient kube) {
        this.kube = kube;
    }

    /** An empty namespace means all namespaces. Returns true if the caller cannot create the access review. */
    public boolean isAllowed(String verb, ApiType type, String namespace) {
        ObjectNode review = newReview(ACCESS_REVIEW);
        review.withObject("/spec/resourceAttributes")
                .put("verb", verb)
                .put("group", type.gvk().group())
                .put("resource", type.plural())
                .put("namespace", type.namespaced() ? namespace : "");
        return submit(ACCESS_REVIEW, review)
                .map(answer -> answer.json().at("/status/allowed").asBoolean())
                .orElse(true);
    }

    /** A sentence that names the missing permission; empty if the caller has it. */
    public Optional<String> missingPermission(String verb, ApiType type, String namespace) {
        String where = namespace.isEmpty() ? " in all namespaces" : " in namespace " + namespace;
        return isAllowed(verb, type, namespace)
                ? Optional.empty()
                : Optional.of("You do not have permission to " + verb + " " + type.plural()
                        + (type.namespaced() ? where : "") + ".");
    }

    /** Whether the trust policy lets the caller write unscoped CatalogSources and CSVs. */
    public boolean isTrustedInstaller() {
        return isAllowed("trust", INSTALLS, "");
    }

    /** The caller's user name according to the API server; empty before Kubernetes 1.28. */
    public Optional<String> user() {
        return submit(SELF_REVIEW, newReview(SELF_REVIEW)).map(answer -> answer.text("/status/userInfo/username"));
    }

    /** All namespaces, or only the kubeconfig context's if the caller cannot list them. */
    public List<String> namespaces() {
        return isAllowed("list", BuiltInTypes.NAMESPACE, "")
                ? kube.list(BuiltInTypes.NAMESPACE, ListOptions.ALL.onlyMetadata()).stream()
                        .map(Resource::name)
                        .toList()
                : List.of(kube.defaultNamespace());
    }

    /** The default scope for listing a kind: all namespaces (empty) if permitted, otherwise the context's namespace. */
    public String widestScope(ApiType type) {
        return isAllowed("list", type, "") ? "" : kube.defaultNamespace();
    }

    private static ObjectNode newReview(ApiType type) {
        return Json.object().put("apiVersion", type.gvk().apiVersion()).put("kind", type.kind());
    }

    private Optional<KubeObject> submit(ApiType type, ObjectNode review) {
        try {
            return Optional.of(kube.create(type, review));
        } catch (ApiException e) {
            if (e.isForbidden() || e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
