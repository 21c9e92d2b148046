package dev.jolm.registry.oci;

import dev.jolm.registry.RegistryException;

/** An image was pulled and holds no file-based catalog. It may still serve one over gRPC when it runs as a pod. */
public final class NoCatalogException extends RegistryException {
    private static final long serialVersionUID = 1L;

    NoCatalogException(String message) {
        super(message);
    }
}
