package dev.jolm.registry.oci;

import com.google.common.base.Throwables;
import dev.jolm.registry.RegistryException;

/** The signature policy does not accept some content. A signature that is added later can change that. */
public final class SignatureRejectedException extends RegistryException {
    private static final long serialVersionUID = 1L;

    public SignatureRejectedException(String message) {
        super(message);
    }

    public static boolean isCauseOf(Throwable failure) {
        return Throwables.getCausalChain(failure).stream().anyMatch(SignatureRejectedException.class::isInstance);
    }
}
