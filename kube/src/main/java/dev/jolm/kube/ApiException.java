package dev.jolm.kube;

import dev.jolm.api.InputException;
import java.time.Duration;
import java.util.Objects;

/** A request that the API server rejected or did not answer. The message is the server's own. */
public final class ApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private static final int NO_ANSWER = 0;

    private final int code;
    private Duration backoff = Duration.ZERO;

    ApiException(int code, String message) {
        super(message);
        this.code = code;
    }

    ApiException(String message, Throwable cause) {
        super(message, cause);
        this.code = NO_ANSWER;
    }

    /** For a caller that detects a stale read itself. */
    public static ApiException conflict(String message) {
        return new ApiException(409, message);
    }

    /** For a caller that explains a denial with its own message. */
    public static ApiException forbidden(String message) {
        return new ApiException(403, message);
    }

    /** For client-side rate limiting. */
    public static ApiException throttled(String message) {
        return new ApiException(429, message);
    }

    /** For a write that was not sent, because it keeps being repeated. It is transient, like throttling. */
    public static ApiException contested(String message, Duration remaining) {
        ApiException contested = throttled(message);
        contested.backoff = remaining;
        return contested;
    }

    public boolean isContested() {
        return !backoff.isZero();
    }

    /** How long until a contested write is allowed again. */
    public Duration backoff() {
        return backoff;
    }

    /** The HTTP status; 0 if there was no response. */
    public int code() {
        return code;
    }

    /** No credential could be obtained, so nothing was sent. The message includes the remedy. */
    public boolean isLoginFailure() {
        return getCause() instanceof InputException;
    }

    public boolean isNotFound() {
        return code == 404;
    }

    /** Admission policies and webhooks deny with any code, so only the message tells. */
    public boolean isAdmissionDenial() {
        return getMessage().contains(" denied request") || getMessage().contains(" denied the request");
    }

    /** Whether an admission webhook could not be reached, or did not answer. */
    public boolean isWebhookFailure() {
        return getMessage().contains("failed calling webhook");
    }

    public boolean isForbidden() {
        return code == 403;
    }

    /** The object exists already, or has changed since it was read. */
    public boolean isConflict() {
        return code == 409;
    }

    /** The object failed validation. */
    public boolean isInvalid() {
        return code == 400 || code == 413 || code == 422;
    }

    /** Whether retrying the same request may succeed without any other change. */
    public boolean isTransient() {
        return code == NO_ANSWER || code == 401 || code == 408 || code == 409 || code == 429 || code >= 500;
    }

    @Override
    public String getMessage() {
        return Objects.toString(super.getMessage(), "");
    }
}
