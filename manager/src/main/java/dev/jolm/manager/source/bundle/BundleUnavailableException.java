package dev.jolm.manager.source.bundle;

import dev.jolm.api.InputException;
import dev.jolm.engine.plan.PlanFinding;
import java.util.Objects;

/** A bundle's manifests could not be read. The message names the bundle, the cause and the remedy. */
public final class BundleUnavailableException extends InputException {
    private static final long serialVersionUID = 1L;

    BundleUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }

    public PlanFinding finding() {
        return new PlanFinding(PlanFinding.Reason.BundleUnavailable, Objects.toString(getMessage()));
    }
}
