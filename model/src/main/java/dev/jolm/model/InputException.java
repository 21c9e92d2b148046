package dev.jolm.model;

/** Input that cannot be used. The message names the file or object, the field and the remedy, and is shown as it is. */
public class InputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InputException(String message) {
        super(message);
    }

    public InputException(String message, Throwable cause) {
        super(message, cause);
    }

    public InputException(Location where, String problem) {
        super(where + ": " + problem);
    }
}
