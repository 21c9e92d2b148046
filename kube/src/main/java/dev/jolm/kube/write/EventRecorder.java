package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Hashes;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.kube.ApiException;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.control.FairExecutor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records Kubernetes Events in the background. Status is the source of truth, so a failure is only logged. */
public final class EventRecorder implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventRecorder.class);

    private static final int MAX_MESSAGE_LENGTH = 1024;
    private static final int MAX_NAME_PREFIX_LENGTH = 200;
    private static final Duration RECURRING_INTERVAL = Duration.ofMinutes(10);

    /** Events beyond this are only logged, as when a webhook hangs for their namespace. */
    private static final int MAX_BACKLOG_PER_NAMESPACE = 500;

    private final KubeClient kube;
    private final Clock clock;
    private final String component;
    private final Map<String, Instant> recurring = new ConcurrentHashMap<>();
    private final AtomicLong lastNumber = new AtomicLong();
    private final FairExecutor sender = new FairExecutor("events", FairExecutor.Limits.of(2));

    public EventRecorder(KubeClient kube, Clock clock, String component) {
        this.kube = kube.metadataResponses();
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

    /** For a failure that is retried: at most one Event for each object and reason in ten minutes. */
    public void recurringWarning(Resource about, String reason, String message) {
        Instant now = clock.instant();
        recurring
                .values()
                .removeIf(recorded -> recorded.plus(RECURRING_INTERVAL).isBefore(now));
        if (recurring.putIfAbsent(about.uid() + "/" + reason, now) == null) {
            warning(about, reason, message);
        }
    }

    private void record(Resource about, String fieldPath, String type, String reason, String message) {
        LOG.info("{} {}: {}: {}", about.kind(), about.key(), reason, UntrustedTextFormatter.oneLine(message));
        Instant now = clock.instant();
        long number = lastNumber.updateAndGet(last -> Math.max(last + 1, ChronoUnit.NANOS.between(Instant.EPOCH, now)));
        String prefix = about.name().length() > MAX_NAME_PREFIX_LENGTH ? Hashes.fnv1a(about.name()) : about.name();
        ObjectNode event = BuiltInTypes.EVENT
                .newObject(
                        about.namespace().isEmpty() ? "default" : about.namespace(),
                        prefix + "." + Long.toHexString(number))
                .put("type", type)
                .put("reason", reason)
                .put("message", UntrustedTextFormatter.shorten(message, MAX_MESSAGE_LENGTH))
                .put("count", 1)
                .put("firstTimestamp", KubeTimeFormat.format(now))
                .put("lastTimestamp", KubeTimeFormat.format(now))
                .put("reportingComponent", component);
        event.putObject("involvedObject")
                .put("apiVersion", about.gvk().apiVersion())
                .put("kind", about.kind())
                .put("namespace", about.namespace())
                .put("name", about.name())
                .put("uid", about.uid())
                .put("fieldPath", fieldPath);
        event.putObject("source").put("component", component);
        if (sender.backlog(about.namespace()) >= MAX_BACKLOG_PER_NAMESPACE) {
            return;
        }
        sender.submit(
                about.namespace(),
                "an Event about " + about.describe(),
                () -> {
                    try {
                        kube.create(BuiltInTypes.EVENT, event);
                    } catch (ApiException e) {
                        LOG.debug("Could not record event {} on {}: {}", reason, about.key(), e.getMessage());
                    }
                },
                delay -> {});
    }

    @Override
    public void close() {
        sender.close();
    }
}
