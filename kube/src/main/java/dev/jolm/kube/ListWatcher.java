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
 * Follows the objects of one kind until it is closed, through lost connections and expired watches. Of each object it
 * keeps only the identity, to tell what a new list changes.
 *
 * <p>It stands in for fabric8's informers, whose HTTP watches fail on non-ASCII text and then list again.
 */
public final class ListWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListWatcher.class);
    private static final Backoff RECONNECT = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));

    /** The server ends a stream after one to two of these, and a stream that outlasts that is taken for dead. */
    private static final Duration MIN_TIMEOUT = Duration.ofMinutes(2);

    /** Told of one change at a time, in order. Objects that exist at the start count as changed. */
    public interface Listener {
        void changed(KubeObject object);

        /** The object may hold no more than its identity. */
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

    // The thread's own.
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

    /** Completes once the listener has been told of every object that existed at the start. */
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
                    follow(resumeFrom == null ? list() : resumeFrom);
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
            LOG.warn("Cannot watch {}, trying again: {}", type.plural(), message);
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
        tell(() -> listener.listed(version));
        listed.complete(null);
        resumeFrom = version;
        return version;
    }

    private void follow(String version) {
        Duration timeout = MIN_TIMEOUT.plusSeconds(ThreadLocalRandom.current().nextLong(MIN_TIMEOUT.toSeconds()));
        try (WatchEventStream events = rest.watch(type, listOptions, version, timeout)) {
            for (JsonNode event = events.next(); event != null && !closed; event = events.next()) {
                take(event.path("type").asText(), event.path("object"));
                reconnects = 0;
                lastFailure = "";
            }
        }
    }

    private void take(String change, JsonNode content) {
        if (change.equals("ERROR") || !(content instanceof ObjectNode json)) {
            throw new ApiException(
                    content.path("code").asInt(502), content.path("message").asText("an event holds no object"));
        }
        KubeObject object = RestClient.typed(type, json);
        // Before the listener, which may change the tree.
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
            tell(() -> listener.changed(object));
            known.put(key, identity);
        }
    }

    private void deleted(KubeObject object) {
        ObjectKey key = object.key();
        tell(() -> listener.deleted(object));
        known.remove(key);
    }

    /** A failure that the object causes would recur. After any other, as for lack of memory, a new list tells it again. */
    private void tell(Runnable news) {
        try {
            if (!closed) {
                news.run();
            }
        } catch (RuntimeException | StackOverflowError e) {
            if (isOpen()) {
                LOG.error("Could not act on a change of {}", type.plural(), e);
            }
        }
    }
}
