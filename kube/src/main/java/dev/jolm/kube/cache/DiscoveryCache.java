package dev.jolm.kube.cache;

import dev.jolm.api.ApiType;
import dev.jolm.api.Gvk;
import dev.jolm.api.Version;
import dev.jolm.kube.KubeClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** What the API server serves, and its version. */
public final class DiscoveryCache {
    private static final Duration VERSION_LIFETIME = Duration.ofMinutes(1);

    private final KubeClient kube;
    private final Clock clock;
    private final Map<Gvk, ApiType> fixed = new ConcurrentHashMap<>();
    private final Map<String, List<ApiType>> discovered = new ConcurrentHashMap<>();
    private Version version = Version.ZERO;
    private Instant versionExpires = Instant.MIN;

    DiscoveryCache(KubeClient kube, Clock clock) {
        this.kube = kube;
        this.clock = clock;
    }

    /** Queries the server unless the kind is known to be served. Throws {@link ApiException} if discovery fails. */
    public Optional<ApiType> find(Gvk gvk) {
        return Optional.ofNullable(fixed.get(gvk))
                .or(() -> among(discovered.getOrDefault(gvk.apiVersion(), List.of()), gvk))
                .or(() -> {
                    List<ApiType> served = kube.discover(gvk.apiVersion());
                    discovered.put(gvk.apiVersion(), served);
                    return among(served, gvk);
                });
    }

    /** The server's version without a vendor suffix. */
    public synchronized Version version() {
        if (clock.instant().isAfter(versionExpires)) {
            version = Version.parseTolerant(kube.version().replaceFirst("[-+].*", ""));
            versionExpires = clock.instant().plus(VERSION_LIFETIME);
        }
        return version;
    }

    void alwaysServed(ApiType type) {
        fixed.put(type.gvk(), type);
    }

    void forget(String group) {
        discovered.keySet().removeIf(apiVersion -> apiVersion.startsWith(group + "/"));
    }

    private static Optional<ApiType> among(List<ApiType> types, Gvk gvk) {
        return types.stream().filter(type -> type.gvk().equals(gvk)).findFirst();
    }
}
