package dev.jolm.client.troubleshoot;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Problem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The health of one operator.
 *
 * @param name the Subscription name, or the CSV name if there is no Subscription
 * @param cause the root cause; null if it is healthy
 * @param notes its pin, holds and rollbacks, and what could not be read
 * @param denied the notes that name a missing permission
 */
public record TroubleshootingReport(
        String namespace,
        String name,
        boolean healthy,
        List<Link> chain,
        @Nullable RootCause cause,
        List<String> notes,
        @JsonIgnore Set<String> denied) {
    public enum State {
        OK,
        Waiting,
        Failed,
        Unknown
    }

    /** The name is empty if there is no such object, or if it cannot be read. */
    public record Link(String kind, String name, State state, String detail) {}

    /**
     * What is wrong, and how to fix it.
     *
     * @param evidence log lines and events, verbatim
     * @param manifests objects to apply to fix it
     */
    public record RootCause(
            String reason, String message, String remedy, List<String> evidence, List<ObjectNode> manifests) {
        RootCause(String reason, String message, String remedy) {
            this(reason, message, remedy, List.of(), List.of());
        }

        static RootCause of(Problem problem) {
            return new RootCause(problem.reason(), problem.message(), problem.remedy());
        }
    }
}
