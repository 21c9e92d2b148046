package dev.jolm.kube;

import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.config.KubeconfigEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The headers with which a request acts as another user. */
final class ImpersonationHeaders {
    static final String USER = "Impersonate-User";
    private static final String EXTRA = "Impersonate-Extra-";

    private ImpersonationHeaders() {}

    /** For a ServiceAccount, with each of these user attributes set to {@code true}. */
    static List<Map.Entry<String, String>> of(ObjectKey serviceAccount, String... attributes) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        headers.add(
                Map.entry(USER, "system:serviceaccount:" + serviceAccount.namespace() + ":" + serviceAccount.name()));
        for (String attribute : attributes) {
            headers.add(Map.entry(EXTRA + ApiPaths.encode(attribute), "true"));
        }
        return headers;
    }

    /** For a kubeconfig's {@code as} fields. */
    static List<Map.Entry<String, String>> of(KubeconfigEntry user) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        if (user.has("as-uid")) {
            headers.add(Map.entry("Impersonate-Uid", user.text("as-uid")));
        }
        Json.texts(user.json().path("as-groups")).forEach(group -> headers.add(Map.entry("Impersonate-Group", group)));
        for (var extra : user.json().path("as-user-extra").properties()) {
            Json.texts(extra.getValue())
                    .forEach(value -> headers.add(Map.entry(EXTRA + ApiPaths.encode(extra.getKey()), value)));
        }
        if (user.has("as")) {
            headers.add(Map.entry(USER, user.text("as")));
        } else if (!headers.isEmpty()) {
            throw user.invalid("as-uid, as-groups or as-user-extra is set without impersonating a user", "set \"as\"");
        }
        return headers;
    }
}
