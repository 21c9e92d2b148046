package dev.jolm.manager.packages.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.ApiType;
import dev.jolm.model.Hashes;
import dev.jolm.model.Json;
import dev.jolm.model.Types;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;

/** TokenReviews and SubjectAccessReviews. Answers are kept for a moment; a failure is an {@link ApiException}. */
public final class Reviews {
    private static final ApiType TOKEN =
            ApiType.clusterScoped("authentication.k8s.io/v1", "TokenReview", "tokenreviews");
    private static final Duration KEPT = Duration.ofSeconds(10);
    private static final int MOST_KEPT = 4096;
    private static final int MOST_TOKENS_AT_ONCE = 8;

    private final Kube kube;
    // Keyed by hashes, so that no token and no long list of groups stays in memory.
    private final Cache<String, Optional<User>> owners = briefly();
    private final Cache<String, Boolean> allowed = briefly();
    // Anyone who reaches the port can present tokens, and must not flood the API server through it.
    private final Semaphore tokenReviews = new Semaphore(MOST_TOKENS_AT_ONCE);

    public Reviews(Kube kube) {
        this.kube = kube;
    }

    public boolean allows(User user, Action action) {
        return allows(user, "resourceAttributes", action.attributes());
    }

    public boolean allowsGet(User user, String path) {
        return allows(
                user, "nonResourceAttributes", Json.object().put("verb", "get").put("path", path));
    }

    Optional<User> owner(String token) {
        String key = Hashes.sha256(token);
        Optional<User> owner = owners.getIfPresent(key);
        if (owner == null) {
            owner = review(token);
            owners.put(key, owner);
        }
        return owner;
    }

    private Optional<User> review(String token) {
        if (!tokenReviews.tryAcquire()) {
            throw ApiException.throttled("too many tokens are being checked");
        }
        try {
            JsonNode status = ask(TOKEN, Json.object().put("token", token));
            JsonNode user = status.path("user");
            Map<String, List<String>> extra = new TreeMap<>();
            user.path("extra").properties().forEach(entry -> extra.put(entry.getKey(), Json.texts(entry.getValue())));
            return status.path("authenticated").asBoolean()
                    ? Optional.of(User.known(
                            Json.text(user.path("username")),
                            Json.text(user.path("uid")),
                            Json.texts(user.path("groups")),
                            extra))
                    : Optional.empty();
        } finally {
            tokenReviews.release();
        }
    }

    /** A refusal is not kept: the API server has refused most such callers itself, and a new grant should count at once. */
    private boolean allows(User user, String field, ObjectNode attributes) {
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
        boolean answer = ask(Types.ACCESS_REVIEW, spec).path("allowed").asBoolean();
        if (answer) {
            allowed.put(key, true);
        }
        return answer;
    }

    private JsonNode ask(ApiType type, ObjectNode spec) {
        return kube.create(type, type.newObject("", "").set("spec", spec))
                .json()
                .path("status");
    }

    private static <V> Cache<String, V> briefly() {
        return CacheBuilder.newBuilder()
                .expireAfterWrite(KEPT)
                .maximumSize(MOST_KEPT)
                .build();
    }
}
