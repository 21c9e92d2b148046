package dev.jolm.manager.source.pod;

import dev.jolm.registry.RegistryException;

/** A catalog's pod does not serve yet, and nothing is known to be wrong with it. */
public final class PodStartingException extends RegistryException {
    private static final long serialVersionUID = 1L;

    public PodStartingException() {
        super("its pod is starting");
    }
}
