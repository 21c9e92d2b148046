package dev.jolm.registry;

/**
 * A request to an image registry or a catalog server failed. The message gives the cause and a remedy, is stable across
 * retries, and is shown to users unchanged.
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
