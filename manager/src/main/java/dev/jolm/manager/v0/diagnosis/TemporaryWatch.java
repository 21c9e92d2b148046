package dev.jolm.manager.v0.diagnosis;

import dev.jolm.api.ApiType;
import dev.jolm.api.InputException;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A short-lived watch on a few objects that are not in any shared cache. */
final class TemporaryWatch implements ListWatcher.Listener, AutoCloseable {
    private static final Duration LIST_TIMEOUT = Duration.ofSeconds(10);

    private final Map<ObjectKey, KubeObject> objects = new ConcurrentHashMap<>();
    private final ApiType type;
    private final Runnable onChange;
    private final ListWatcher watch;

    TemporaryWatch(KubeClient kube, ApiType type, ListOptions listOptions, Runnable onChange) {
        this.type = type;
        this.onChange = onChange;
        this.watch = kube.watch(type, listOptions, this);
    }

    /** Waits for the initial list. */
    List<KubeObject> objects() {
        try {
            watch.listed().get(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return List.copyOf(objects.values());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while listing " + type.plural(), e);
        } catch (ExecutionException | TimeoutException e) {
            throw new InputException(
                    "jolm could not list " + type.plural()
                            + " in time to find out why a Deployment is unavailable; the warning from that watch says why",
                    e);
        }
    }

    @Override
    public void changed(KubeObject object) {
        objects.put(object.key(), object);
        onChange.run();
    }

    @Override
    public void deleted(KubeObject object) {
        objects.remove(object.key());
        onChange.run();
    }

    @Override
    public void close() {
        watch.close();
    }
}
