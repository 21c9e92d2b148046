package dev.jolm.manager.packages.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.cache.Cache;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Authenticates callers as the API server would, and watches the ConfigMap that holds its authentication settings. */
public final class DelegatingAuthenticator implements ListWatcher.Listener, AutoCloseable {
    static final ObjectKey CONFIG_MAP = new ObjectKey("kube-system", "extension-apiserver-authentication");

    private static final Logger LOG = LoggerFactory.getLogger(DelegatingAuthenticator.class);
    private static final ApiType TOKEN_REVIEW =
            ApiType.clusterScoped("authentication.k8s.io/v1", "TokenReview", "tokenreviews");
    private static final int MAX_REVIEWS_IN_FLIGHT = 8;
    private static final Pattern BEARER = Pattern.compile("(?i)bearer +(\\S{1,65536})");

    private final KubeClient kube;
    // Keyed by hashes, so that no token stays in memory.
    private final Cache<String, Optional<UserInfo>> usersByToken = DelegatingAuthorizer.reviewCache();
    // Anyone who can reach the port can send tokens. This keeps them from flooding the API server with TokenReviews.
    private final Semaphore tokenReviews = new Semaphore(MAX_REVIEWS_IN_FLIGHT);
    private volatile ClientCertificateAuthenticator certificates = ClientCertificateAuthenticator.NOBODY;
    private volatile boolean synced;
    private @Nullable ListWatcher watch;

    public DelegatingAuthenticator(KubeClient kube) {
        this.kube = kube;
    }

    /** Completes once the ConfigMap has been read, or found to be missing. */
    public synchronized CompletableFuture<?> start() {
        if (watch == null) {
            watch = kube.watch(BuiltInTypes.CONFIG_MAP, ListOptions.of(CONFIG_MAP), this);
        }
        return watch.listed();
    }

    public boolean hasSynced() {
        return synced;
    }

    /** {@code chain} is the client's certificate chain from the TLS handshake. */
    public Optional<UserInfo> identify(List<X509Certificate> chain, HttpFields headers) {
        return certificates
                .identify(chain, headers)
                .or(() -> Optional.ofNullable(headers.get("Authorization"))
                        .map(BEARER::matcher)
                        .filter(Matcher::matches)
                        .flatMap(bearer -> userOfToken(bearer.group(1))));
    }

    private Optional<UserInfo> userOfToken(String token) {
        String key = Hashes.sha256(token);
        Optional<UserInfo> owner = usersByToken.getIfPresent(key);
        if (owner == null) {
            owner = review(token);
            usersByToken.put(key, owner);
        }
        return owner;
    }

    private Optional<UserInfo> review(String token) {
        if (!tokenReviews.tryAcquire()) {
            throw ApiException.throttled("too many tokens are being checked");
        }
        try {
            JsonNode status = kube.create(
                            TOKEN_REVIEW,
                            TOKEN_REVIEW
                                    .newObject("", "")
                                    .set("spec", Json.object().put("token", token)))
                    .json()
                    .path("status");
            JsonNode user = status.path("user");
            Map<String, List<String>> extra = new TreeMap<>();
            user.path("extra").properties().forEach(entry -> extra.put(entry.getKey(), Json.texts(entry.getValue())));
            return status.path("authenticated").asBoolean()
                    ? Optional.of(UserInfo.authenticated(
                            Json.text(user.path("username")),
                            Json.text(user.path("uid")),
                            Json.texts(user.path("groups")),
                            extra))
                    : Optional.empty();
        } finally {
            tokenReviews.release();
        }
    }

    @Override
    public void changed(KubeObject configMap) {
        Map<String, String> data = Json.textMap(configMap.json().path("data"));
        if (!data.containsKey("requestheader-client-ca-file")) {
            LOG.warn(
                    "The API server has no --requestheader-client-ca-file, so it cannot proxy requests to the package API");
        }
        try {
            certificates = new ClientCertificateAuthenticator(data);
        } catch (InputException e) {
            LOG.warn(
                    "ConfigMap {} is malformed, so its last valid content is still used: {}",
                    CONFIG_MAP,
                    e.getMessage());
        }
    }

    @Override
    public void listed(String resourceVersion) {
        synced = true;
    }

    @Override
    public synchronized void close() {
        if (watch != null) {
            watch.close();
        }
    }
}
