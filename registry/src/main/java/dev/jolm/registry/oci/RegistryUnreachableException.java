package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;
import java.io.IOException;

/** A registry, or a host that it redirects to, did not respond. */
final class RegistryUnreachableException extends RegistryException {
    private static final long serialVersionUID = 1L;

    RegistryUnreachableException(String message, IOException cause) {
        super(message, cause);
    }
}
