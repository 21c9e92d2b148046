package dev.jolm.engine.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.v0.PodFailureReason;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Diagnoses failing probes. Probe output comes from the container, so it is classified and never copied to a status.
 */
final class ProbeFailureDiagnostics {
    private static final Pattern KILLED = Pattern.compile("failed (liveness|startup) probe");
    private static final Pattern STATUS = Pattern.compile("HTTP probe failed with statuscode: (\\d{3})\\b");
    private static final Set<Integer> EXITS_ON_SIGNAL = Set.of(0, 137, 143);

    private ProbeFailureDiagnostics() {}

    static PodFailure unready(PodContainer container, PodDiagnosisLookups evidence, List<String> log) {
        return failing(container, "readiness", "is not ready", container.events(evidence), log);
    }

    /** The kubelet rate-limits repeated events, so an old event still counts if the exit code suggests a signal. */
    static Optional<PodFailure> killed(PodContainer container, PodDiagnosisLookups evidence, List<String> log) {
        Instant began = KubeTimeFormat.parse(
                        container.lastRun().path("startedAt").asText())
                .orElse(Instant.EPOCH);
        boolean signalled =
                EXITS_ON_SIGNAL.contains(container.lastRun().path("exitCode").asInt());
        List<PodEvent> events = container.events(evidence);
        return events.stream()
                .filter(event -> event.reason().equals("Killing")
                        && (signalled || event.time().isAfter(began)))
                .flatMap(event -> KILLED.matcher(event.message()).results())
                .findFirst()
                .map(found -> failing(container, found.group(1), "keeps being restarted", events, log));
    }

    private static PodFailure failing(
            PodContainer container, String kind, String effect, List<PodEvent> events, List<String> log) {
        Optional<String> eventMessage = events.stream()
                .filter(event -> event.reason().equals("Unhealthy")
                        && event.message().toLowerCase(Locale.ROOT).startsWith(kind))
                .map(PodEvent::message)
                .findFirst();
        return new PodFailure(
                        PodFailureReason.ProbeFailed,
                        container.describe() + " " + effect + " because its " + kind + " probe"
                                + target(container.spec().path(kind + "Probe")) + " "
                                + outcome(eventMessage.orElse("")),
                        "fix the problem in its log, which jolm why shows; if it is just slow, give it more CPU in the Subscription's spec.config.resources")
                .quoting(Stream.concat(log.stream(), eventMessage.stream()).toList());
    }

    private static String target(JsonNode probe) {
        return Stream.of("httpGet", "tcpSocket", "grpc")
                .filter(probe::has)
                .map(handler -> " on port " + probe.path(handler).path("port").asText())
                .findFirst()
                .orElse("");
    }

    private static String outcome(String eventMessage) {
        Matcher status = STATUS.matcher(eventMessage);
        if (status.find()) {
            return "gets HTTP " + status.group(1);
        }
        if (eventMessage.contains("connection refused")) {
            return "cannot connect (connection refused)";
        }
        return Stream.of("deadline exceeded", "timeout", "timed out").anyMatch(eventMessage::contains)
                ? "times out"
                : "fails";
    }
}
