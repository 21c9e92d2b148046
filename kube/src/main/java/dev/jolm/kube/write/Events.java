package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.Kube;
import dev.jolm.model.Hashes;
import dev.jolm.model.Resource;
import dev.jolm.model.Text;
import dev.jolm.model.Threads;
import dev.jolm.model.Times;
import dev.jolm.model.Types;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records Kubernetes events in the background. Status is the record that counts, so one that fails is only logged. */
public final class Events implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Events.class);

    private static final int MAX_MESSAGE_LENGTH = 1024;
    private static final int MAX_NAME_PREFIX_LENGTH = 200;

    private final Kube kube;
    private final Clock clock;
    private final String component;
    private final AtomicLong lastNumber = new AtomicLong();
    private final ExecutorService sender = Executors.newSingleThreadExecutor(Threads.named("events"));

    public Events(Kube kube, Clock clock, String component) {
        this.kube = kube.brief();
        this.clock = clock;
        this.component = component;
    }

    public void normal(Resource about, String reason, String message) {
        record(about, "", "Normal", reason, message);
    }

    public void warning(Resource about, String reason, String message) {
        record(about, "", "Warning", reason, message);
    }

    /** A warning about one field of an object, such as {@code status.plan[3]}. */
    public void warning(Resource about, String fieldPath, String reason, String message) {
        record(about, fieldPath, "Warning", reason, message);
    }

    private void record(Resource about, String fieldPath, String type, String reason, String message) {
        LOG.info("{} {}: {}: {}", about.kind(), about.key(), reason, Text.oneLine(message));
        Instant now = clock.instant();
        long number = lastNumber.updateAndGet(last -> Math.max(last + 1, ChronoUnit.NANOS.between(Instant.EPOCH, now)));
        String prefix = about.name().length() > MAX_NAME_PREFIX_LENGTH ? Hashes.fnv1a(about.name()) : about.name();
        ObjectNode event = Types.EVENT
                .newObject(
                        about.namespace().isEmpty() ? "default" : about.namespace(),
                        prefix + "." + Long.toHexString(number))
                .put("type", type)
                .put("reason", reason)
                .put("message", Text.shorten(message, MAX_MESSAGE_LENGTH))
                .put("count", 1)
                .put("firstTimestamp", Times.format(now))
                .put("lastTimestamp", Times.format(now))
                .put("reportingComponent", component);
        event.putObject("involvedObject")
                .put("apiVersion", about.gvk().apiVersion())
                .put("kind", about.kind())
                .put("namespace", about.namespace())
                .put("name", about.name())
                .put("uid", about.uid())
                .put("fieldPath", fieldPath);
        event.putObject("source").put("component", component);
        sender.execute(() -> {
            try {
                kube.create(Types.EVENT, event);
            } catch (ApiException e) {
                LOG.debug("Could not record event {} on {}: {}", reason, about.key(), e.getMessage());
            }
        });
    }

    @Override
    public void close() {
        sender.shutdownNow();
    }
}
