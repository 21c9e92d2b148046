package dev.jolm.client.installed;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * A custom resource of an operator's API.
 *
 * @param state a one-word summary if its status follows a common convention; otherwise empty
 */
public record Operand(ObjectKey key, String state, String created) {
    private static final int MAX_STATE_LENGTH = 60;

    static Operand of(Resource object) {
        return new Operand(
                object.key(),
                UntrustedTextFormatter.shorten(state(object), MAX_STATE_LENGTH),
                object.text("/metadata/creationTimestamp"));
    }

    private static String state(Resource object) {
        if (object.isDeleting()) {
            return "Deleting";
        }
        Stream<String> conditions = Stream.of("Ready", "Available")
                .filter(type -> !object.rawCondition(type).isMissingNode())
                .map(type -> object.isTrue(type) ? type : "Not " + type.toLowerCase(Locale.ROOT));
        return Stream.concat(
                        Stream.of("/status/phase", "/status/state", "/status/status")
                                .map(object::text),
                        conditions)
                .filter(word -> !word.isEmpty())
                .findFirst()
                .orElse("");
    }
}
