package dev.jolm.engine.render;

import dev.jolm.api.MessageWithRemedy;

/**
 * An invalid field of a manifest.
 *
 * @param pointer the field's JSON pointer
 * @param problem continues a sentence that starts with the field's path, such as "must be an object"
 */
public record FieldError(String pointer, MessageWithRemedy problem) {
    public FieldError(String pointer, String problem, String remedy) {
        this(pointer, new MessageWithRemedy(problem, remedy));
    }

    /** The same error, with its pointer appended to {@code parent}. */
    public FieldError under(String parent) {
        return new FieldError(parent + pointer, problem);
    }

    /** The field's path, as in {@code spec.rules[0]}, followed by the problem. */
    public MessageWithRemedy message() {
        String path =
                pointer.substring(1).replaceAll("/([0-9]+)(?=/|$)", "[$1]").replace('/', '.');
        return problem.withPrefix(path.replace("~1", "/").replace("~0", "~") + " ");
    }
}
