package dev.jolm.manager.packages.auth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.net.http.HttpStatusException;

/**
 * An action on a resource, for authorization.
 *
 * @param resource a plural, or {@code plural/subresource}
 * @param key an empty namespace or name means all
 */
public record ResourceAttributes(String verb, String group, String resource, ObjectKey key) {
    public static ResourceAttributes on(String verb, ApiType type, ObjectKey key) {
        return new ResourceAttributes(verb, type.gvk().group(), type.plural(), key);
    }

    ObjectNode attributes() {
        String[] parts = resource.split("/", 2);
        return Json.object()
                .put("verb", verb)
                .put("group", group)
                .put("resource", parts[0])
                .put("subresource", parts.length > 1 ? parts[1] : "")
                .put("namespace", key.namespace())
                .put("name", key.name());
    }

    /** Uses the API server's wording, which users search for. */
    public HttpStatusException forbiddenFor(UserInfo user) {
        String object = resource.split("/", 2)[0]
                + (group.isEmpty() ? "" : "." + group)
                + (key.name().isEmpty() ? "" : " \"" + key.name() + "\"");
        String scope =
                key.namespace().isEmpty() ? "at the cluster scope" : "in the namespace \"" + key.namespace() + "\"";
        return new HttpStatusException(
                403,
                "%s is forbidden: User \"%s\" cannot %s resource \"%s\" in API group \"%s\" %s"
                        .formatted(object, user.name(), verb, resource, group, scope));
    }
}
