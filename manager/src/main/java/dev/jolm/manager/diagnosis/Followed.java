package dev.jolm.manager.diagnosis;

import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.InputException;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A few objects that no shared cache holds, for as long as they matter. */
final class Followed implements Watch.Listener, AutoCloseable {
    private static final Duration LIST_TIMEOUT = Duration.ofSeconds(10);

    private final Map<Key, KubeObject> objects = new ConcurrentHashMap<>();
    private final ApiType type;
    private final Runnable onChange;
    private final Watch watch;

    Followed(Kube kube, ApiType type, Selection selection, Runnable onChange) {
        this.type = type;
        this.onChange = onChange;
        this.watch = kube.watch(type, selection, this);
    }

    /** Waits for the first list. */
    List<KubeObject> objects() {
        try {
            watch.listed().get(LIST_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            return List.copyOf(objects.values());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("interrupted while listing " + type.plural(), e);
        } catch (ExecutionException | TimeoutException e) {
            throw new InputException(
                    "jolm cannot list " + type.plural() + " to find why a Deployment is unavailable; check that it may",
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
