package dev.jolm.engine.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One container of a pod, with its status. */
record PodContainer(Resource pod, JsonNode spec, JsonNode status) {
    private static final Duration MIN_MARGIN = Duration.ofSeconds(10);
    private static final Duration LONGEST_LOOP = Duration.ofMinutes(5);

    /** Init containers come first, because they block the others. */
    static Stream<PodContainer> in(Resource pod) {
        return Stream.concat(
                in(pod, "/spec/initContainers", "/status/initContainerStatuses"),
                in(pod, "/spec/containers", "/status/containerStatuses"));
    }

    private static Stream<PodContainer> in(Resource pod, String specs, String statuses) {
        return Json.items(pod.json().at(specs))
                .flatMap(spec -> Json.items(pod.json().at(statuses))
                        .filter(status -> status.path("name").equals(spec.path("name")))
                        .map(status -> new PodContainer(pod, spec, status)));
    }

    String name() {
        return spec.path("name").asText();
    }

    String describe() {
        return "container " + name();
    }

    String waitingReason() {
        return status.at("/state/waiting/reason").asText();
    }

    String waitingMessage() {
        return status.at("/state/waiting/message").asText();
    }

    boolean hasEnded() {
        return status.path("state").has("terminated");
    }

    /** The most recent terminated state; a missing node if there is none. */
    JsonNode lastRun() {
        return status.at(hasEnded() ? "/state/terminated" : "/lastState/terminated");
    }

    /**
     * Whether it has terminated at least twice, and the current run has not yet lasted longer than the previous one.
     */
    boolean isCrashLooping(Instant now) {
        if (hasEnded()) {
            // A completed init container counts as ready.
            return restarts() > 0 && !(isReady() && lastRun().path("exitCode").asInt() == 0);
        }
        return waitingReason().equals("CrashLoopBackOff")
                || stableAt().filter(now::isBefore).isPresent();
    }

    /** When a previously crashing container will have run significantly longer than its last run. */
    Optional<Instant> stableAt() {
        return time(lastRun().path("startedAt"))
                .flatMap(start -> time(lastRun().path("finishedAt")).map(end -> Duration.between(start, end)))
                .filter(lasted -> restarts() > 1 && lasted.compareTo(LONGEST_LOOP) < 0)
                .flatMap(lasted -> runningSince()
                        .map(since ->
                                since.plus(lasted).plus(lasted.dividedBy(2)).plus(MIN_MARGIN)));
    }

    /** When a running but unready container exceeds the time that its readiness probe allows. */
    Optional<Instant> readinessDeadline() {
        JsonNode probe = spec.path("readinessProbe");
        if (probe.isMissingNode() || isReady() || !status.path("started").asBoolean(true)) {
            return Optional.empty();
        }
        return runningSince()
                .map(since ->
                        since.plusSeconds(probe.path("initialDelaySeconds").asLong()
                                + probe.path("periodSeconds").asLong(10)
                                        * probe.path("failureThreshold").asLong(3)));
    }

    /** The events of this container, newest first. */
    List<PodEvent> events(PodDiagnosisLookups evidence) {
        return PodEvent.of(pod, evidence).stream()
                .filter(event -> event.fieldPath().endsWith("{" + name() + "}"))
                .toList();
    }

    private boolean isReady() {
        return status.path("ready").asBoolean();
    }

    private int restarts() {
        return status.path("restartCount").asInt();
    }

    private Optional<Instant> runningSince() {
        return time(status.at("/state/running/startedAt"));
    }

    private static Optional<Instant> time(JsonNode text) {
        return KubeTimeFormat.parse(text.asText());
    }
}
