package dev.jolm.kube.write;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.kube.KubeClient;
import dev.jolm.kube.write.ObjectWriteHistory.Repetition;
import dev.jolm.kube.write.WriteFingerprint.Verb;
import java.util.List;
import java.util.Optional;

/**
 * An object whose writes are being delayed, and who else writes it.
 *
 * @param fieldManagers the other clients that set the same fields; empty if {@code managedFields} shows none
 */
public record ContestedObject(String kind, ObjectKey key, Cause cause, List<String> fieldManagers, String message) {
    /** The reason of the Event on the object. */
    public static final String EVENT_REASON = "WriteContested";

    private static final int MANAGERS_NAMED = 3;

    public enum Cause {
        Changed,
        Deleted,
        Recreated,
        Admission,
        /** The controller's own desired state keeps changing. */
        Unstable
    }

    /** @param live the whole object as the API server has it now */
    static ContestedObject of(
            WriteFingerprint write,
            Repetition repetition,
            String lastVersion,
            Optional<? extends Resource> live,
            String fieldManager) {
        List<String> managers = live.stream()
                .flatMap(found -> Json.items(found.metadata().path("managedFields")))
                .filter(entry -> write.verb() == Verb.DELETE
                        ? !entry.has("subresource")
                        : overlaps(entry.path("fieldsV1"), write.body()))
                .map(entry -> entry.path("manager").asText())
                .filter(manager -> !manager.equals(fieldManager) && !manager.equals(KubeClient.FIELD_MANAGER))
                .distinct()
                .sorted()
                .limit(MANAGERS_NAMED)
                .toList();
        Cause cause = causeOf(write, repetition, lastVersion, live, managers);
        List<String> blamed = cause == Cause.Admission ? List.of() : managers;
        Resource object = write.object();
        String subject = (write.verb() == Verb.STATUS ? "the status of " : "") + object.describe();
        return new ContestedObject(object.kind(), object.key(), cause, blamed, subject + " " + explain(cause, blamed));
    }

    private static Cause causeOf(
            WriteFingerprint write,
            Repetition repetition,
            String lastVersion,
            Optional<? extends Resource> live,
            List<String> managers) {
        if (repetition != Repetition.UNDONE && managers.isEmpty()) {
            return Cause.Unstable;
        }
        if (write.verb() == Verb.DELETE) {
            return Cause.Recreated;
        }
        if (live.isEmpty()) {
            return Cause.Deleted;
        }
        // Nobody has written it since, so the write itself did not have its effect.
        return repetition == Repetition.UNDONE && live.get().resourceVersion().equals(lastVersion)
                ? Cause.Admission
                : Cause.Changed;
    }

    private static String explain(Cause cause, List<String> managers) {
        String client = managers.isEmpty()
                ? "another client"
                : "another client (field manager " + UntrustedTextFormatter.oneLine(String.join(", ", managers)) + ")";
        String remedy = managers.isEmpty()
                ? "find that client in the API server's audit log, and make it leave the object alone"
                : "make that client leave the object alone";
        return switch (cause) {
            case Changed -> "keeps being changed by " + client + ", so jolm is backing off; " + remedy;
            case Deleted -> "keeps being deleted by " + client + ", so jolm is backing off; " + remedy;
            case Recreated -> "keeps being recreated by " + client + ", so jolm is backing off; " + remedy;
            case Admission ->
                "keeps being changed back during admission, so jolm is backing off;"
                        + " exempt it from the mutating webhook or policy that changes it";
            case Unstable ->
                "keeps changing with the objects that it is derived from, so jolm is backing off;"
                        + " find out what keeps changing those, which jolm's log names as the trigger";
        };
    }

    /** Whether a manager's fields include one that the body sets or removes. */
    private static boolean overlaps(JsonNode fields, JsonNode body) {
        if (fields.isMissingNode()) {
            return false;
        }
        if (fields.isEmpty() || !body.isContainerNode()) {
            return true;
        }
        return body.isArray()
                ? body.valueStream()
                        .anyMatch(item -> fields.propertyStream()
                                .anyMatch(field -> LastAppliedCheck.identifies(field.getKey(), item)
                                        && overlaps(field.getValue(), item)))
                : body.propertyStream()
                        .anyMatch(field -> overlaps(fields.path("f:" + field.getKey()), field.getValue()));
    }
}
