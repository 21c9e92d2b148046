package dev.jolm.manager.catalog;

import dev.jolm.kube.Kube;
import dev.jolm.kube.Selection;
import dev.jolm.kube.Watch;
import dev.jolm.model.ApiType;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;

/** Notices changes to one object that belongs to a user, and so is in no shared cache. */
final class ObjectWatch implements Watch.Listener, AutoCloseable {
    private final Runnable onChange;
    private final Watch watch;
    private volatile String version = "";
    private volatile boolean answered;

    ObjectWatch(Kube kube, ApiType type, Key key, Runnable onChange) {
        this.onChange = onChange;
        this.watch = kube.watch(type, Selection.of(key).onlyMetadata(), this);
    }

    /** Its resource version; empty if it is not known to exist. */
    String version() {
        return version;
    }

    boolean hasAnswered() {
        return answered;
    }

    @Override
    public void changed(KubeObject object) {
        version = object.resourceVersion();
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
