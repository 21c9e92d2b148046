package dev.jolm.manager.bundle;

import dev.jolm.model.InputException;
import dev.jolm.planner.plan.Finding;
import java.util.Objects;

/** A bundle's manifests could not be read. The message names the bundle, the cause and the remedy. */
public final class BundleUnavailable extends InputException {
    private static final long serialVersionUID = 1L;

    BundleUnavailable(String message, Throwable cause) {
        super(message, cause);
    }

    public Finding finding() {
        return new Finding(Finding.Reason.BundleUnavailable, Objects.toString(getMessage()));
    }
}
