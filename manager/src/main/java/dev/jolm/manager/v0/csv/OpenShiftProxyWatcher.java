package dev.jolm.manager.v0.csv;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import dev.jolm.manager.cluster.KubernetesKindCaches;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** OpenShift's cluster-wide proxy settings. The watch starts on first use, if the API exists. */
public final class OpenShiftProxyWatcher implements AutoCloseable {
    static final String CRD = "proxies.config.openshift.io";

    private static final ApiType TYPE = ApiType.clusterScoped("config.openshift.io/v1", "Proxy", "proxies");
    private static final long LIST_TIMEOUT_SECONDS = 30;

    private final KubernetesKindCaches builtIn;
    private final KubeClient kube;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private volatile JsonNode status = Json.MAPPER.missingNode();
    private @Nullable ListWatcher watch;

    OpenShiftProxyWatcher(KubernetesKindCaches builtIn, KubeClient kube) {
        this.builtIn = builtIn;
        this.kube = kube;
    }

    /** Reads the settings without starting a watch. Returns a missing node if there are none. */
    public static JsonNode read(KubernetesKindCaches builtIn, KubeClient kube) {
        return builtIn.crds
                .get(ObjectKey.cluster(CRD))
                .flatMap(crd -> kube.get(TYPE, ObjectKey.cluster("cluster")))
                .map(proxy -> proxy.json().path("status"))
                .orElseGet(Json.MAPPER::missingNode);
    }

    void onChange(Runnable listener) {
        listeners.add(listener);
    }

    /**
     * The settings, or a missing node if there are none. Waits for the first list, because a rollout without the
     * settings would have to be repeated.
     */
    JsonNode status() {
        if (builtIn.crds
                .get(ObjectKey.cluster(CRD))
                .filter(crd -> crd.isTrue("Established"))
                .isEmpty()) {
            close();
            return Json.MAPPER.missingNode();
        }
        started()
                .listed()
                .copy()
                .orTimeout(LIST_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
        return status;
    }

    private synchronized ListWatcher started() {
        if (watch == null) {
            status = Json.MAPPER.missingNode();
            watch = kube.watch(TYPE, ListOptions.of(ObjectKey.cluster("cluster")), new ListWatcher.Listener() {
                @Override
                public void changed(KubeObject proxy) {
                    update(proxy.json().path("status"));
                }

                @Override
                public void deleted(KubeObject proxy) {
                    update(Json.MAPPER.missingNode());
                }
            });
        }
        return watch;
    }

    private void update(JsonNode latest) {
        status = latest;
        listeners.forEach(Runnable::run);
    }

    @Override
    public synchronized void close() {
        if (watch != null) {
            watch.close();
            watch = null;
        }
    }
}
