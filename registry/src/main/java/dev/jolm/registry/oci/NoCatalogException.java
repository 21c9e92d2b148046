package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;

/** An image was pulled but contains no file-based catalog. It may still serve one over gRPC when run as a pod. */
public final class NoCatalogException extends RegistryException {
    private static final long serialVersionUID = 1L;

    NoCatalogException(String message) {
        super(message);
    }
}
