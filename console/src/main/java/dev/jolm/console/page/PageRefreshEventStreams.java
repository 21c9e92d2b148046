package dev.jolm.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.client.ClientWatchPool;
import dev.jolm.client.WatchTopic;
import dev.jolm.console.http.ConsoleResponse;
import dev.jolm.kube.ApiException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Server-sent event streams that tell an open page to refresh. They carry no content. */
public final class PageRefreshEventStreams {
    private static final int MAX_STREAMS = 64;

    /**
     * A disconnect is detected only by writing. This is also the polling interval for objects that cannot be watched.
     */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    /** Debounces refreshes, because one install makes dozens of changes per second. */
    private static final Duration PAUSE = Duration.ofMillis(300);

    private static final byte[] CHANGED = "data: changed\n\n".getBytes(UTF_8);
    private static final byte[] ALIVE = ": alive\n\n".getBytes(UTF_8);

    private final ClientWatchPool changes;
    private final Semaphore streams = new Semaphore(MAX_STREAMS);

    public PageRefreshEventStreams(ClientWatchPool changes) {
        this.changes = changes;
    }

    public ConsoleResponse of(Collection<WatchTopic> topics) {
        return limited((out, signal) -> {
            try (ClientWatchPool.Subscriber subscriber = changes.subscribe(topics, signal::release)) {
                pump(out, signal, subscriber.isComplete() ? ALIVE : CHANGED);
            } catch (ApiException unreachable) {
                // The refresh shows the error on the page, and lets it recover.
                pump(out, signal, CHANGED);
            }
        });
    }

    /** For the console's own state, which calls every listener in this set when it changes. */
    public ConsoleResponse ofListeners(Set<Runnable> listeners) {
        return limited((out, signal) -> {
            Runnable listener = signal::release;
            listeners.add(listener);
            try {
                pump(out, signal, ALIVE);
            } finally {
                listeners.remove(listener);
            }
        });
    }

    private interface Feed {
        void run(OutputStream out, Semaphore signal) throws IOException, InterruptedException;
    }

    /** A stream over the limit ends immediately, and its page retries. */
    private ConsoleResponse limited(Feed feed) {
        return ConsoleResponse.events(out -> {
            if (streams.tryAcquire()) {
                try {
                    // The first event covers changes made since the page was rendered.
                    feed.run(out, new Semaphore(1));
                } finally {
                    streams.release();
                }
            }
        });
    }

    private static void pump(OutputStream out, Semaphore signal, byte[] heartbeat)
            throws IOException, InterruptedException {
        while (true) {
            boolean changed = signal.tryAcquire(HEARTBEAT.toMillis(), TimeUnit.MILLISECONDS);
            changed |= signal.drainPermits() > 0;
            out.write(changed ? CHANGED : heartbeat);
            out.flush();
            Thread.sleep(PAUSE.toMillis());
        }
    }
}
