package dev.jolm.client;

/** The manager cannot provide a preview. The message gives the cause and the remedy. */
public final class PreviewUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    PreviewUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
