package dev.jolm.manager.source.bundle;

import dev.jolm.api.InputException;
import dev.jolm.engine.plan.BundleRef;
import dev.jolm.engine.plan.InstallPlanProblem;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** A bundle's manifests could not be read. The message names the bundle, the cause and the remedy. */
public final class BundleUnavailableException extends InputException {
    private static final long serialVersionUID = 1L;

    private final Instant retryAt;

    BundleUnavailableException(String message, Instant retryAt) {
        super(message);
        this.retryAt = retryAt;
    }

    private BundleUnavailableException(String message, Throwable cause) {
        super(message, cause);
        this.retryAt = Instant.MAX;
    }

    static BundleUnavailableException of(BundleRef ref, RuntimeException cause) {
        return new BundleUnavailableException("bundle " + ref.name() + " cannot be read: " + cause.getMessage(), cause);
    }

    static BundleUnavailableException until(Instant retryAt, BundleRef ref, RuntimeException cause) {
        return new BundleUnavailableException(Objects.toString(of(ref, cause).getMessage()), retryAt);
    }

    /** When to try again. Empty if only a change can help. */
    public Optional<Instant> retryAt() {
        return Optional.of(retryAt).filter(Instant.MAX::isAfter);
    }

    public InstallPlanProblem finding() {
        return new InstallPlanProblem(InstallPlanProblem.Reason.BundleUnavailable, Objects.toString(getMessage()));
    }
}
