package dev.jolm.manager.source.pod;

import dev.jolm.registry.RegistryException;

/** A catalog's pod is not serving yet, but has no known problem. */
public final class CatalogPodStartingException extends RegistryException {
    private static final long serialVersionUID = 1L;

    public CatalogPodStartingException() {
        super("its pod is starting");
    }
}
