package dev.jolm.registry;

/**
 * An image registry or a catalog server did not give what was asked of it. The message names the cause and a remedy, is
 * the same each time that the same thing goes wrong, and is shown as it is.
 */
public class RegistryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RegistryException(String message) {
        super(message);
    }

    public RegistryException(String message, Throwable cause) {
        super(message, cause);
    }
}
