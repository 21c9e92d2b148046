package dev.jolm.client.catalog;

import dev.jolm.kube.ApiException;
import java.util.Objects;

/** The package API is unavailable, or forbidden to this user. The message includes the remedy. */
public final class PackageApiException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean forbidden;

    PackageApiException(String message, ApiException cause) {
        super(message, cause);
        this.forbidden = cause.isForbidden();
    }

    public boolean isForbidden() {
        return forbidden;
    }

    @Override
    public String getMessage() {
        return Objects.toString(super.getMessage(), "");
    }
}
