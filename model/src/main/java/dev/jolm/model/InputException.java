package dev.jolm.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Input that cannot be used. The message names the file or object, the field and the remedy, and is shown as it is. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private transient @Nullable Location where;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }

    public InputException(Location where, String problem) {
        super(where + ": " + problem);
        this.where = where;
    }

    public Optional<Location> location() {
        return Optional.ofNullable(where);
    }

    /** The message without its {@link #location()}. */
    public String problem() {
        return String.valueOf(getMessage()).substring(where == null ? 0 : (where + ": ").length());
    }
}
