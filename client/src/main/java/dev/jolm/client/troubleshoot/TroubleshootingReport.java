package dev.jolm.client.troubleshoot;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Problem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one operator stands.
 *
 * @param name that of its Subscription or, without one, of its CSV
 * @param cause the root cause; null if it is healthy
 * @param notes its pin, holds and rollbacks, and what could not be read
 * @param denied those of the notes that name a permission which the caller lacks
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
     * What is wrong, and what to do.
     *
     * @param evidence lines of the log and events, as they were written
     * @param manifests objects that fix it when they are applied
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
