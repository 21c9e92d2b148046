package dev.jolm.client.uninstall;

import dev.jolm.api.Backoff;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Poller;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** Deletes objects, and waits until they are gone or a deadline has passed. */
final class ObjectDeleter {
    private static final Backoff POLL_INTERVAL = new Backoff(Duration.ofMillis(100), Duration.ofMillis(500));
    private static final Duration BLOCKED_AFTER = Duration.ofSeconds(5);
    private static final int MAX_NAMED = 5;

    private final KubeClient kube;
    private final Poller poller;
    private final Consumer<UninstallProgressEvent> listener;

    ObjectDeleter(KubeClient kube, Duration timeout, Consumer<UninstallProgressEvent> listener) {
        this.kube = kube;
        this.poller = new Poller(timeout, POLL_INTERVAL);
        this.listener = listener;
    }

    /** @param remedy what to do about an object that does not go away */
    void remove(List<UninstallPlanEntry> items, Function<UninstallPlanEntry, String> remedy)
            throws InterruptedException, TimeoutException {
        items.forEach(item -> kube.delete(item.type(), item.object()));
        awaitGone(items, remedy);
    }

    /** For objects that the manager or the garbage collector deletes anyway, so a forbidden delete is ignored. */
    void removeIfPermitted(List<UninstallPlanEntry> items, Function<UninstallPlanEntry, String> remedy)
            throws InterruptedException, TimeoutException {
        List<UninstallPlanEntry> deleted = new ArrayList<>();
        for (UninstallPlanEntry item : items) {
            try {
                kube.delete(item.type(), item.object());
                deleted.add(item);
            } catch (ApiException e) {
                if (!e.isForbidden()) {
                    throw e;
                }
            }
        }
        awaitGone(deleted, remedy);
    }

    /**
     * Polls instead of watching, because there are few objects of many kinds, and some kinds are about to be removed.
     */
    void awaitGone(List<UninstallPlanEntry> items, Function<UninstallPlanEntry, String> remedy)
            throws InterruptedException, TimeoutException {
        for (UninstallPlanEntry item : items) {
            long started = System.nanoTime();
            var reported = new AtomicBoolean();
            poller.awaitEmpty(
                    () -> {
                        Optional<KubeObject> live = live(item);
                        live.ifPresent(object ->
                                listener.accept(new UninstallProgressEvent.Waiting(item, object.finalizers())));
                        live.map(Resource::finalizers)
                                .filter(finalizers -> !finalizers.isEmpty()
                                        && System.nanoTime() - started > BLOCKED_AFTER.toNanos()
                                        && !reported.getAndSet(true))
                                .ifPresent(finalizers -> listener.accept(
                                        new UninstallProgressEvent.Blocked(item, finalizers, remedy.apply(item))));
                        return live;
                    },
                    object -> "still present: " + UntrustedTextFormatter.list(remaining(items), MAX_NAMED) + ". "
                            + remedy.apply(item) + ". Then run this again");
        }
        if (!items.isEmpty()) {
            listener.accept(new UninstallProgressEvent.Removed(items));
        }
    }

    private List<String> remaining(List<UninstallPlanEntry> items) {
        return items.stream()
                .flatMap(item -> live(item).map(live -> item.describe() + describeFinalizers(live)).stream())
                .toList();
    }

    private static String describeFinalizers(Resource object) {
        return object.finalizers().isEmpty() ? "" : " (finalizer " + String.join(", ", object.finalizers()) + ")";
    }

    private Optional<KubeObject> live(UninstallPlanEntry item) {
        return kube.get(item.type(), item.object().key())
                .filter(live -> live.uid().equals(item.object().uid()));
    }
}
