package dev.jolm.engine.diagnosis;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.PodFailureReason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Diagnoses pods that cannot be scheduled. */
final class PodSchedulingDiagnostics {
    private static final int MAX_QUOTE_LENGTH = 600;
    private static final Pattern REASONS = Pattern.compile("nodes are available: (.+?)(?:\\. |\\.?$)");
    private static final Pattern COUNT = Pattern.compile("(?:^|, )\\d+ ");
    private static final List<Map.Entry<String, String>> REMEDIES = List.of(
            Map.entry("Insufficient", "request less in the Subscription's spec.config.resources"),
            Map.entry("taint", "tolerate the taint in the Subscription's spec.config.tolerations"),
            Map.entry(
                    "affinity",
                    "label a node to match, or set the Subscription's spec.config.nodeSelector or spec.config.affinity"),
            Map.entry("ersistentvolumeclaim", "create the PersistentVolumeClaim"),
            Map.entry("PersistentVolumeClaim", "provision a volume for the PersistentVolumeClaim"));

    private PodSchedulingDiagnostics() {}

    /** Node counts are omitted, because they change as the cluster scales. */
    static Optional<PodFailure> cause(Resource pod) {
        JsonNode scheduled = pod.rawCondition("PodScheduled");
        if (!scheduled.path("reason").asText().equals("Unschedulable")) {
            return Optional.empty();
        }
        String message = scheduled.path("message").asText();
        Matcher found = REASONS.matcher(message);
        String reasons = COUNT.splitAsStream(found.find() ? found.group(1) : message)
                .filter(part -> !part.isEmpty())
                .sorted()
                .collect(joining("; "));
        String remedy = Stream.concat(
                        REMEDIES.stream()
                                .filter(entry -> reasons.contains(entry.getKey()))
                                .map(Map.Entry::getValue),
                        Stream.of("add a suitable node"))
                .collect(joining(", or "));
        return Optional.of(new PodFailure(
                        PodFailureReason.Unschedulable,
                        "no node can run the pod: "
                                + UntrustedTextFormatter.shorten(
                                        UntrustedTextFormatter.oneLine(reasons), MAX_QUOTE_LENGTH),
                        remedy)
                .quoting(List.of(message)));
    }
}
