package dev.jolm.sandbox;

/** A part of the control plane did not start, or died. The message ends with the tail of its log. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    SandboxException(String message) {
        super(message);
    }

    SandboxException(String message, Throwable cause) {
        super(message, cause);
    }
}
