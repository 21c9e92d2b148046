package dev.jolm.api;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Input that cannot be used. The message names the file or object, the field and the remedy, and is shown as it is. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private transient @Nullable SourceLocation where;
    private @Nullable String problem;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }

    public InputException(SourceLocation where, String problem) {
        super(where + ": " + problem);
        this.where = where;
        this.problem = problem;
    }

    public Optional<SourceLocation> location() {
        return Optional.ofNullable(where);
    }

    /** The message without its {@link #location()}. */
    public String problem() {
        return problem == null ? String.valueOf(getMessage()) : problem;
    }
}
