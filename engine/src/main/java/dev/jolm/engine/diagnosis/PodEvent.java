package dev.jolm.engine.diagnosis;

import static java.util.Comparator.comparing;

import dev.jolm.api.KubeTimeFormat;
import dev.jolm.api.Resource;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** An event about a pod, with the time of its last occurrence. */
record PodEvent(String reason, String message, String fieldPath, Instant time) {
    /** Newest first. */
    static List<PodEvent> of(Resource pod, PodDiagnosisLookups evidence) {
        return evidence.events(pod).stream()
                .map(event -> new PodEvent(
                        event.text("/reason"),
                        event.text("/message"),
                        event.text("/involvedObject/fieldPath"),
                        lastSeen(event)))
                .sorted(comparing(PodEvent::time).reversed().thenComparing(PodEvent::message))
                .toList();
    }

    private static Instant lastSeen(Resource event) {
        return Stream.of("/series/lastObservedTime", "/lastTimestamp", "/eventTime")
                .flatMap(field -> KubeTimeFormat.parse(event.text(field)).stream())
                .findFirst()
                .orElse(Instant.EPOCH);
    }
}
