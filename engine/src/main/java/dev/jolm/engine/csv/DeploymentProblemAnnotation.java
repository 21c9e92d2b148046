package dev.jolm.engine.csv;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Problem;
import dev.jolm.api.StatusEnumParser;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.PodFailureReason;
import java.util.Optional;

/**
 * Why the pods of one of a CSV's Deployments are not running. The CSV status has no field for this, so it is stored in
 * an annotation, keyed by a hash of the status message that reports it. The annotation and the status cannot be written
 * atomically. The hash lets readers see both change together and ignore a stale annotation.
 */
public record DeploymentProblemAnnotation(String deployment, Problem problem) {
    public static final String ANNOTATION = Labels.JOLM_PREFIX + "deployment-problem";

    private static final int HASH_LENGTH = 16;

    /** The problem that the CSV's status reports, if any. */
    public static Optional<DeploymentProblemAnnotation> of(ClusterServiceVersion csv) {
        return stored(csv, csv.status().message());
    }

    /** The annotation to write before the status reports this problem; empty if the CSV already has it. */
    public Optional<String> annotationFor(ClusterServiceVersion csv, String nextMessage) {
        if (stored(csv, nextMessage).equals(Optional.of(this))) {
            return Optional.empty();
        }
        ObjectNode entries = Json.object();
        of(csv).ifPresent(current -> entries.set(key(csv.status().message()), Json.tree(current)));
        return Optional.of(entries.set(key(nextMessage), Json.tree(this)).toString());
    }

    private static Optional<DeploymentProblemAnnotation> stored(ClusterServiceVersion csv, String message) {
        try {
            return csv.annotation(ANNOTATION)
                    .filter(any -> !message.isEmpty())
                    .map(text -> Json.parse(text).path(key(message)))
                    .filter(entry -> StatusEnumParser.parse(
                                    PodFailureReason.class,
                                    entry.at("/problem/reason").asText())
                            .isPresent())
                    .map(entry -> Json.bind(entry, DeploymentProblemAnnotation.class, ANNOTATION));
        } catch (InputException edited) {
            return Optional.empty();
        }
    }

    private static String key(String message) {
        return Hashes.sha256(message).substring(0, HASH_LENGTH);
    }
}
