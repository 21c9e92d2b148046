package dev.jolm.engine.diagnosis;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import java.util.function.BiFunction;

/**
 * A request by a ServiceAccount that RBAC denied.
 *
 * @param resource the plural name, with any subresource after a slash
 * @param name the object's name; empty for a collection
 * @param namespace empty for the cluster scope
 */
public record RbacDenial(ObjectKey account, String verb, String group, String resource, String name, String namespace) {
    /** The access review that a namespace administrator is allowed to create. */
    public static final ApiType LOCAL_REVIEW =
            ApiType.namespaced("authorization.k8s.io/v1", "LocalSubjectAccessReview", "localsubjectaccessreviews");

    /** Asks the API server whether the request is still denied, by creating an access review of the given type. */
    public boolean isStillDenied(ApiType type, BiFunction<ApiType, ObjectNode, KubeObject> create) {
        ObjectNode review = type.newObject(namespace, "");
        ObjectNode spec = review.putObject("spec").put("user", user(account));
        spec.putArray("groups")
                .add("system:serviceaccounts")
                .add("system:serviceaccounts:" + account.namespace())
                .add("system:authenticated");
        String[] parts = resource.split("/", 2);
        spec.putObject("resourceAttributes")
                .put("verb", verb)
                .put("group", group)
                .put("resource", parts[0])
                .put("subresource", parts.length > 1 ? parts[1] : "")
                .put("name", name)
                .put("namespace", namespace);
        return !create.apply(type, review).json().at("/status/allowed").asBoolean();
    }

    static String user(ObjectKey account) {
        return "system:serviceaccount:" + account.namespace() + ":" + account.name();
    }

    RbacDenial withVerb(String otherVerb) {
        return new RbacDenial(account, otherVerb, group, resource, name, namespace);
    }

    /** The resource and its scope, without the verb, such as {@code deployments.apps in namespace a}. */
    String target() {
        return resource.replaceFirst("^[^/]+", group.isEmpty() ? "$0" : "$0." + group)
                + (namespace.isEmpty() ? " at the cluster scope" : " in namespace " + namespace);
    }
}
