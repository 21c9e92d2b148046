package dev.jolm.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Backoff;
import dev.jolm.api.DaemonThreads;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists and watches one kind until closed, recovering from lost connections and expired watches. It keeps only the
 * identity of each object, to detect what changed after a relist.
 *
 * <p>It replaces fabric8's informers, whose HTTP watches fail on non-ASCII text and then relist.
 */
public final class ListWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListWatcher.class);
    private static final Backoff RECONNECT = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    /** The server ends a watch after one to two times this duration. A watch that lasts longer is considered dead. */
    private static final Duration MIN_TIMEOUT = Duration.ofMinutes(2);

    /** Receives one change at a time, in order. Objects that exist at the start are reported as changed. */
    public interface Listener {
        void changed(KubeObject object);

        /** The object may contain only its identity. */
        default void deleted(KubeObject object) {}

        /** Everything that existed at this version has been reported. */
        default void listed(String resourceVersion) {}
    }

    private record Identity(String uid, String resourceVersion) {}

    private final RestClient rest;
    private final ApiType type;
    private final ListOptions listOptions;
    private final Listener listener;
    private final Thread thread;
    private final CompletableFuture<@Nullable Void> listed = new CompletableFuture<>();
    private volatile boolean closed;

    // Accessed only by the watch thread.
    private final Map<ObjectKey, Identity> known = new HashMap<>();
    private @Nullable String resumeFrom;
    private int reconnects;
    private String lastFailure = "";

    ListWatcher(RestClient rest, ApiType type, ListOptions listOptions, Listener listener) {
        this.rest = rest;
        this.type = type;
        this.listOptions = listOptions;
        this.listener = listener;
        this.thread = DaemonThreads.named("watch-" + type.plural()).newThread(this::run);
        thread.start();
    }

    /** Completes once the listener has received every object that existed at the start. */
    public CompletableFuture<@Nullable Void> listed() {
        return listed;
    }

    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        listed.cancel(false);
    }

    private boolean isOpen() {
        return !closed && rest.connection().isOpen();
    }

    private void run() {
        try {
            while (isOpen()) {
                try {
                    watch(resumeFrom == null ? list() : resumeFrom);
                } catch (RuntimeException | Error failure) {
                    recover(failure);
                }
                long pauseMillis = RECONNECT.delay(++reconnects).toMillis();
                Thread.sleep(pauseMillis + ThreadLocalRandom.current().nextLong(pauseMillis));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void recover(Throwable failure) {
        int code = failure instanceof ApiException rejected ? rejected.code() : -1;
        if (code != 0 && code != 429) {
            resumeFrom = null;
        }
        String message = String.valueOf(failure.getMessage());
        if (code != 410 && isOpen() && !message.equals(lastFailure)) {
            LOG.warn("Cannot watch {}, retrying: {}", type.plural(), message);
        }
        lastFailure = message;
    }

    private String list() {
        Set<ObjectKey> missing = new HashSet<>(known.keySet());
        String version = rest.list(type, listOptions, object -> {
            missing.remove(object.key());
            changed(object);
        });
        for (ObjectKey key : missing) {
            Identity last = known.get(key);
            if (last != null) {
                ObjectNode gone = type.newObject(key.namespace(), key.name());
                gone.withObject("/metadata").put("uid", last.uid).put("resourceVersion", version);
                deleted(new KubeObject(gone));
            }
        }
        notifyListener(() -> listener.listed(version));
        listed.complete(null);
        resumeFrom = version;
        return version;
    }

    private void watch(String version) {
        Duration timeout = MIN_TIMEOUT.plusSeconds(ThreadLocalRandom.current().nextLong(MIN_TIMEOUT.toSeconds()));
        try (WatchEventStream events = rest.watch(type, listOptions, version, timeout)) {
            for (JsonNode event = events.next(); event != null && !closed; event = events.next()) {
                handleEvent(event.path("type").asText(), event.path("object"));
                reconnects = 0;
                lastFailure = "";
            }
        }
    }

    private void handleEvent(String change, JsonNode content) {
        if (change.equals("ERROR") || !(content instanceof ObjectNode json)) {
            throw new ApiException(
                    content.path("code").asInt(502), content.path("message").asText("a watch event has no object"));
        }
        KubeObject object = RestClient.typed(type, json);
        // Read this before calling the listener, which may modify the object.
        resumeFrom = object.resourceVersion();
        if (change.equals("DELETED")) {
            deleted(object);
        } else if (!change.equals("BOOKMARK")) {
            changed(object);
        }
    }

    private void changed(KubeObject object) {
        var identity = new Identity(object.uid(), object.resourceVersion());
        ObjectKey key = object.key();
        if (!identity.equals(known.get(key))) {
            notifyListener(() -> listener.changed(object));
            known.put(key, identity);
        }
    }

    private void deleted(KubeObject object) {
        ObjectKey key = object.key();
        notifyListener(() -> listener.deleted(object));
        known.remove(key);
    }

    /**
     * A failure caused by the object would recur. After any other, such as running out of memory, a relist redelivers
     * it.
     */
    private void notifyListener(Runnable notification) {
        try {
            if (!closed) {
                notification.run();
            }
        } catch (RuntimeException | StackOverflowError e) {
            if (isOpen()) {
                LOG.error("Failed to handle a change to {}", type.plural(), e);
            }
        }
    }
}
