package dev.jolm.manager.source.pod;

import dev.jolm.registry.RegistryException;

/** A catalog's pod is not serving yet, but has no known problem. */
public final class PodStartingException extends RegistryException {
    private static final long serialVersionUID = 1L;

    public PodStartingException() {
        super("its pod is starting");
    }
}
