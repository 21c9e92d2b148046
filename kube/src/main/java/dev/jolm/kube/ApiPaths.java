package dev.jolm.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.ObjectKey;
import java.net.URLEncoder;

/** The URL paths of the Kubernetes API. */
final class ApiPaths {
    private ApiPaths() {}

    static String of(String apiVersion) {
        Gvk parts = Gvk.of(apiVersion, "");
        return (parts.group().isEmpty() ? "/api" : "/apis/" + segment(parts.group())) + "/" + segment(parts.version());
    }

    static String of(ApiType type, String namespace) {
        String scope = type.namespaced() && !namespace.isEmpty() ? "/namespaces/" + segment(namespace) : "";
        return of(type.gvk().apiVersion()) + scope + "/" + segment(type.plural());
    }

    static String of(ApiType type, ObjectKey key) {
        return of(type, key.namespace()) + "/" + segment(key.name());
    }

    /** The result ends so that another query parameter can be appended. */
    static String of(ApiType type, ListOptions listOptions) {
        String fields = listOptions.fields().entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue().replaceAll("[\\\\,=]", "\\\\$0"))
                .collect(joining(","));
        return of(type, listOptions.namespace()) + "?"
                + (listOptions.labels().isEmpty() ? "" : "labelSelector=" + encode(listOptions.labels()) + "&")
                + (fields.isEmpty() ? "" : "fieldSelector=" + encode(fields) + "&");
    }

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Names come from untrusted bundles, so they must not be able to change the request path. */
    private static String segment(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
            throw new ApiException(422, "\"" + name + "\" is not a valid name");
        }
        return encode(name);
    }
}
