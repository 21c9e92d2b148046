package dev.jolm.kube;

import dev.jolm.api.ObjectKey;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import java.io.File;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Applies a kubeconfig's {@code as} settings. fabric8 ignores them and would use the underlying user's permissions. */
record ImpersonationInterceptor(AuthInfo user) implements Interceptor {
    static final String USER_HEADER = "Impersonate-User";
    private static final String EXTRA_HEADER = "Impersonate-Extra-";

    /** The headers to impersonate a ServiceAccount, with each of these user attributes set to {@code true}. */
    static Map<String, String> headers(ObjectKey serviceAccount, String... attributes) {
        Map<String, String> headers = new HashMap<>();
        headers.put(USER_HEADER, "system:serviceaccount:" + serviceAccount.namespace() + ":" + serviceAccount.name());
        for (String attribute : attributes) {
            headers.put(EXTRA_HEADER + ApiPaths.encode(attribute), "true");
        }
        return headers;
    }

    static Optional<ImpersonationInterceptor> of(Config config) {
        File file = config.getFileWithAuthInfo();
        if (file == null || config.getCurrentContext() == null) {
            return Optional.empty();
        }
        String name = config.getCurrentContext().getContext().getUser();
        return KubeConfigUtils.parseConfig(file).getUsers().stream()
                .filter(entry -> Objects.equals(entry.getName(), name))
                .map(NamedAuthInfo::getUser)
                .filter(user ->
                        user != null && !Objects.toString(user.getAs(), "").isEmpty())
                .findFirst()
                .map(ImpersonationInterceptor::new);
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        if (!request.headers(USER_HEADER).isEmpty()) {
            return;
        }
        builder.setHeader(USER_HEADER, user.getAs());
        if (user.getAsUid() != null) {
            builder.setHeader("Impersonate-Uid", user.getAsUid());
        }
        user.getAsGroups().forEach(group -> builder.header("Impersonate-Group", group));
        user.getAsUserExtra()
                .forEach((key, values) ->
                        values.forEach(value -> builder.header(EXTRA_HEADER + ApiPaths.encode(key), value)));
    }
}
