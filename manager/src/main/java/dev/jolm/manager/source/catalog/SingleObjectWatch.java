package dev.jolm.manager.source.catalog;

import dev.jolm.api.ApiType;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.ListOptions;
import dev.jolm.kube.ListWatcher;

/** Watches one user-owned object, which is not in any shared cache. */
final class SingleObjectWatch implements ListWatcher.Listener, AutoCloseable {
    private final Runnable onChange;
    private final ListWatcher watch;
    private volatile String version = "";
    private volatile boolean answered;
    private long changes;

    SingleObjectWatch(KubeClient kube, ApiType type, ObjectKey key, Runnable onChange) {
        this.onChange = onChange;
        this.watch = kube.watch(type, ListOptions.of(key).onlyMetadata(), this);
    }

    /** Differs after each change, which a resource version may not after an etcd restore. Empty if it is not known to exist. */
    String version() {
        return version;
    }

    boolean hasAnswered() {
        return answered;
    }

    @Override
    public void changed(KubeObject object) {
        version = object.resourceVersion() + "/" + ++changes;
        onChange.run();
    }

    @Override
    public void deleted(KubeObject object) {
        version = "";
        onChange.run();
    }

    @Override
    public void listed(String resourceVersion) {
        answered = true;
        onChange.run();
    }

    @Override
    public void close() {
        watch.close();
    }
}
