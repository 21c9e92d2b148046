package dev.jolm.net.http;

/** Ends a request with an error status. The message is shown to the caller. */
public final class HttpStatusException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;

    public HttpStatusException(int status, String message) {
        super(message, null, /* enableSuppression= */ false, /* writableStackTrace= */ false);
        this.status = status;
    }

    public static HttpStatusException notFound(String message) {
        return new HttpStatusException(404, message);
    }

    public int status() {
        return status;
    }
}
