package dev.jolm.console.task;

import dev.jolm.console.page.ConsoleLink;
import dev.jolm.net.http.HttpStatusException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Recently offered and confirmed tasks. They are kept in memory only. */
public final class TaskRegistry implements AutoCloseable {
    /** How long a task waits. The change continues in the cluster after that. */
    public static final Duration TIMEOUT = Duration.ofMinutes(10);

    static final int MAX_KEPT = 50;
    static final Duration OFFER_TTL = Duration.ofMinutes(15);

    private final Supplier<Instant> clock;
    private final Map<String, Offer> offered = new LinkedHashMap<>();
    private final Map<String, ConfirmableTask> confirmed = new LinkedHashMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> new Thread(work, "console-task"));

    private record Offer(ConfirmableTask task, Instant expires) {}

    public TaskRegistry() {
        this(Instant::now);
    }

    TaskRegistry(Supplier<Instant> clock) {
        this.clock = clock;
    }

    /** Returns the URL to POST to in order to confirm the task. */
    public synchronized ConsoleLink offer(ConfirmableTask task) {
        String id = UUID.randomUUID().toString();
        keep(offered, id, new Offer(task, clock.get().plus(OFFER_TTL)));
        return ConsoleLink.to("tasks", id);
    }

    /** Confirming twice runs it once. */
    synchronized void confirm(String id) {
        if (confirmed.containsKey(id)) {
            return;
        }
        Offer offer = offered.remove(id);
        if (offer == null || clock.get().isAfter(offer.expires)) {
            throw new HttpStatusException(
                    410, "This review is out of date, so nothing was changed. Reload the page for a new one.");
        }
        keep(confirmed, id, offer.task);
        threads.execute(offer.task::run);
    }

    synchronized ConfirmableTask confirmed(String id) {
        ConfirmableTask task = confirmed.get(id);
        if (task == null) {
            throw HttpStatusException.notFound(
                    "This change is no longer tracked by the console. See the Installed page for the current state.");
        }
        return task;
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private static <T> void keep(Map<String, T> recent, String id, T value) {
        recent.put(id, value);
        if (recent.size() > MAX_KEPT) {
            recent.remove(recent.keySet().iterator().next());
        }
    }
}
