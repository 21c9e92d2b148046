package dev.jolm.manager.packages.auth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.net.http.HttpStatusException;
import java.time.Duration;

/** Authorizes users with SubjectAccessReviews. A failed review throws {@link ApiException}. */
public final class DelegatingAuthorizer {
    private static final Duration CACHE_TTL = Duration.ofSeconds(10);
    private static final int CACHE_SIZE = 4096;

    private final KubeClient kube;
    // Keyed by hashes, so that no long list of groups stays in memory.
    private final Cache<String, Boolean> allowed = reviewCache();

    public DelegatingAuthorizer(KubeClient kube) {
        this.kube = kube;
    }

    public boolean allows(UserInfo user, ResourceAttributes action) {
        return allows(user, "resourceAttributes", action.attributes());
    }

    /** Throws a 403 unless the user may get this non-resource URL. */
    public void requireGet(UserInfo user, String path) {
        if (!allows(
                user, "nonResourceAttributes", Json.object().put("verb", "get").put("path", path))) {
            throw new HttpStatusException(
                    403, "forbidden: User \"" + user.name() + "\" cannot get path \"" + path + "\"");
        }
    }

    /**
     * Denials are not cached, so that a new permission takes effect immediately. The API server rejects most
     * unauthorized callers before they get here.
     */
    private boolean allows(UserInfo user, String field, ObjectNode attributes) {
        if (user.groups().contains("system:masters")) {
            return true;
        }
        ObjectNode spec = Json.object().put("user", user.name()).put("uid", user.uid());
        spec.set("groups", Json.tree(user.groups()));
        spec.set("extra", Json.tree(user.extra()));
        spec.set(field, attributes);
        String key = Hashes.sha256(Json.canonical(spec));
        if (allowed.getIfPresent(key) != null) {
            return true;
        }
        boolean answer = kube.create(
                        BuiltInTypes.ACCESS_REVIEW,
                        BuiltInTypes.ACCESS_REVIEW.newObject("", "").set("spec", spec))
                .json()
                .at("/status/allowed")
                .asBoolean();
        if (answer) {
            allowed.put(key, true);
        }
        return answer;
    }

    static <V> Cache<String, V> reviewCache() {
        return CacheBuilder.newBuilder()
                .expireAfterWrite(CACHE_TTL)
                .maximumSize(CACHE_SIZE)
                .build();
    }
}
