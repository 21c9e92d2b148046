package dev.jolm.console.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.client.SharedWatches;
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

/** Streams that tell an open page when to fetch itself again. They carry no content. */
public final class LiveUpdates {
    private static final int MOST_STREAMS = 64;

    /** Only a write shows that the browser has left. It is also how often what cannot be watched is read again. */
    private static final Duration HEARTBEAT = Duration.ofSeconds(5);

    /** One install makes dozens of changes in a second. */
    private static final Duration PAUSE = Duration.ofMillis(300);

    private static final byte[] CHANGED = "data: changed\n\n".getBytes(UTF_8);
    private static final byte[] ALIVE = ": alive\n\n".getBytes(UTF_8);

    private final SharedWatches changes;
    private final Semaphore streams = new Semaphore(MOST_STREAMS);

    public LiveUpdates(SharedWatches changes) {
        this.changes = changes;
    }

    public ConsoleResponse of(Collection<WatchTopic> topics) {
        return limited((out, signal) -> {
            try (SharedWatches.Subscriber subscriber = changes.follow(topics, signal::release)) {
                pump(out, signal, subscriber.isComplete() ? ALIVE : CHANGED);
            } catch (ApiException unreachable) {
                // Fetching itself, the page says what is wrong, and recovers.
                pump(out, signal, CHANGED);
            }
        });
    }

    /** For something of the console's own, which calls all that are in this set when it changes. */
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

    /** A stream past the limit ends at once, and its page tries again. */
    private ConsoleResponse limited(Feed feed) {
        return ConsoleResponse.events(out -> {
            if (streams.tryAcquire()) {
                try {
                    // The first event covers what has changed since the page was rendered.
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
