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
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lists and watches one kind until closed, recovering from lost connections and expired watches. It keeps only a
 * fingerprint of each object, to detect what changed after a relist.
 *
 * <p>It resumes only if the server was there all along. After an outage etcd may have been restored, and comparing
 * resource versions cannot rule that out, because the new ones soon pass the old.
 *
 * <p>It replaces fabric8's informers, whose HTTP watches fail on non-ASCII text and then relist.
 */
public final class ListWatcher implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ListWatcher.class);
    private static final Backoff AFTER_RESPONSE = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5));
    private static final Backoff AFTER_NO_RESPONSE = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(1));

    /** A watch counts as stuck after this many of the client's timeouts. Noticing an outage can take two. */
    private static final int STUCK_TIMEOUTS = 3;

    /** Receives one change at a time, in order. Objects that exist at the start are reported as changed. */
    public interface Listener {
        /** After an etcd restore, the resource version may be lower than the last one, or the same. */
        void changed(KubeObject object);

        /** The object may contain only its identity. */
        default void deleted(KubeObject object) {}

        /** A list is about to be requested. */
        default void listing() {}

        /** A list contains an object that has already been reported. */
        default void unchanged(KubeObject object) {}

        /** Everything that existed at this version has been reported. */
        default void listed(String resourceVersion) {}

        /** The watch has broken off, and what it reported may have been undone by the next list. */
        default void interrupted() {}
    }

    private final RestClient rest;
    private final ApiType type;
    private final ListOptions listOptions;
    private final Listener listener;
    private final Thread thread;
    private final WatchHealth health;
    private final CompletableFuture<@Nullable Void> listed = new CompletableFuture<>();
    private final Queue<CompletableFuture<@Nullable Void>> relists = new ConcurrentLinkedQueue<>();
    private volatile @Nullable WatchEventStream stream;
    private volatile @Nullable String resumeFrom;
    private volatile boolean closed;

    // Accessed only by the watch thread.
    private final Map<ObjectKey, ObjectFingerprint> known = new HashMap<>();
    private boolean endedEarly;
    private int retries;
    private int lastCode;
    private String lastFailure = "";

    ListWatcher(RestClient rest, ApiType type, ListOptions listOptions, Listener listener) {
        this.rest = rest;
        this.type = type;
        this.listOptions = listOptions;
        this.listener = listener;
        this.health = new WatchHealth(type.plural(), rest.timeout().duration().multipliedBy(STUCK_TIMEOUTS));
        this.thread = DaemonThreads.named("watch-" + type.plural()).newThread(this::run);
        rest.connection().watchers().add(this);
        thread.start();
    }

    /** Completes once the listener has received every object that existed at the start. */
    public CompletableFuture<@Nullable Void> listed() {
        return listed;
    }

    /** Lists again. Completes once the listener has received a list that was requested after this call. */
    public CompletableFuture<@Nullable Void> relist() {
        var done = new CompletableFuture<@Nullable Void>();
        relists.add(done);
        WatchEventStream open = stream;
        if (open != null) {
            open.close();
        }
        return done;
    }

    /** The resource version that it has reached; 0 while it lists, or if the API's versions are not numbers. */
    public long version() {
        return number(resumeFrom);
    }

    /** Asks the server whether resource versions have gone backwards. A watch from a future version just stays silent. */
    public boolean isAheadOfServer() {
        long reached = version();
        return reached > 0 && number(rest.storedVersion(type, listOptions)) < reached;
    }

    public WatchHealth health() {
        return health;
    }

    @Override
    public void close() {
        closed = true;
        rest.connection().watchers().remove(this);
        thread.interrupt();
        listed.cancel(false);
        relists.forEach(done -> done.complete(null));
    }

    private boolean isOpen() {
        return !closed && rest.connection().isOpen();
    }

    private void run() {
        try {
            while (isOpen()) {
                try {
                    String version = resumeFrom;
                    endedEarly = !watch(version == null || !relists.isEmpty() ? list() : version);
                    if (endedEarly) {
                        pause(200);
                    }
                } catch (RuntimeException failure) {
                    int code = failure instanceof ApiException rejected ? rejected.code() : -1;
                    recover(code, String.valueOf(failure.getMessage()));
                    pause(code);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            if (isOpen()) {
                health.recordDeath();
            }
        }
    }

    /** A server that answers differently is usually starting, so the backoff begins again. */
    private void pause(int code) throws InterruptedException {
        retries = code == lastCode ? retries + 1 : 1;
        lastCode = code;
        long millis =
                (code == 0 ? AFTER_NO_RESPONSE : AFTER_RESPONSE).delay(retries).toMillis();
        Thread.sleep(millis + ThreadLocalRandom.current().nextLong(millis));
    }

    private void recover(int code, String message) {
        if (code == 429 || code == 503) {
            health.clearFailure();
        } else if (listed.isDone()) {
            health.recordFailure(message);
        }
        if (code != 410 && isOpen() && !message.equals(lastFailure)) {
            LOG.warn("Cannot watch {}, retrying: {}", type.plural(), message);
        }
        lastFailure = message;
        if (code == 429 && resumeFrom != null) {
            endedEarly = true;
            return;
        }
        // A restore that bumps the revision also expires watches, but the server ends them early for that.
        boolean merelyExpired = code == 410 && !endedEarly;
        resumeFrom = null;
        if (listed.isDone() && !merelyExpired && relists.isEmpty()) {
            notifyListener(listener::interrupted);
        }
    }

    private String list() {
        List<CompletableFuture<@Nullable Void>> requested = List.copyOf(relists);
        resumeFrom = null;
        endedEarly = false;
        try {
            // Start-up is spared this request. There, the replayed changes make isAheadOfServer true instead.
            long cached = listed.isDone() ? number(rest.cachedVersion(type, listOptions)) : 0;
            String version = reportDifferences();
            if (cached > number(version)) {
                // It would replay the changes that the restore undid, and skip new ones.
                throw new ApiException(
                        503,
                        "the API server's watch cache is ahead of etcd, as after a restore; restart the API server");
            }
            notifyListener(() -> listener.listed(version));
            health.recordList();
            resumeFrom = version;
            requested.forEach(done -> relists.remove());
            listed.complete(null);
            requested.forEach(done -> done.complete(null));
            return version;
        } catch (RuntimeException e) {
            health.recordListFailure(String.valueOf(e.getMessage()));
            throw e;
        }
    }

    private String reportDifferences() {
        notifyListener(listener::listing);
        Set<ObjectKey> missing = new HashSet<>(known.keySet());
        String version = rest.list(type, listOptions, object -> {
            missing.remove(object.key());
            if (!changed(object)) {
                notifyListener(() -> listener.unchanged(object));
            }
        });
        for (ObjectKey key : missing) {
            ObjectFingerprint last = known.get(key);
            if (last != null) {
                ObjectNode gone = type.newObject(key.namespace(), key.name());
                gone.withObject("/metadata").put("uid", last.uid()).put("resourceVersion", version);
                deleted(new KubeObject(gone));
            }
        }
        return version;
    }

    /**
     * Returns whether the watch lasted as long as requested. A quiet watch has no heartbeat, so that end is the only
     * sign of life, and it must be due within the client's timeout.
     */
    private boolean watch(String version) {
        double limit = rest.timeout().duration().toMillis() / 1000.0;
        var duration = Duration.ofSeconds(
                Math.max(1, (long) (limit * ThreadLocalRandom.current().nextDouble(0.55, 0.8))));
        var grace = Duration.ofSeconds(Math.max(1, (long) (limit / 5)));
        long startedNanos = System.nanoTime();
        try (WatchEventStream events = rest.watch(type, listOptions, version, duration, grace)) {
            stream = events;
            if (endedEarly && isAheadOfServer()) {
                throw new ApiException(410, "resource versions have gone backwards");
            }
            while (!closed && relists.isEmpty()) {
                JsonNode event = events.next();
                if (event == null) {
                    break;
                }
                handleEvent(event.path("type").asText(), event.path("object"));
                recordSuccess();
            }
        }
        Duration lasted = Duration.ofNanos(System.nanoTime() - startedNanos);
        if (relists.isEmpty() && lasted.compareTo(duration.dividedBy(10)) > 0) {
            recordSuccess();
        }
        return lasted.compareTo(duration) >= 0;
    }

    private void recordSuccess() {
        retries = 0;
        lastFailure = "";
        health.clearFailure();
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

    /** Returns whether the object was news. */
    private boolean changed(KubeObject object) {
        var fingerprint = ObjectFingerprint.of(object);
        if (fingerprint.equals(known.put(object.key(), fingerprint))) {
            return false;
        }
        notifyListener(() -> listener.changed(object));
        return true;
    }

    private void deleted(KubeObject object) {
        known.remove(object.key());
        notifyListener(() -> listener.deleted(object));
    }

    /** A failure caused by the object would recur, so it is skipped. Any other, such as lack of memory, ends the thread. */
    private void notifyListener(Runnable notification) {
        try {
            if (!closed) {
                health.runListener(notification);
            }
        } catch (RuntimeException | StackOverflowError e) {
            if (isOpen()) {
                LOG.error("Failed to handle a change to {}", type.plural(), e);
            }
        }
    }

    private static long number(@Nullable String version) {
        return version != null && version.matches("\\d{1,18}") ? Long.parseLong(version) : 0;
    }
}
