package dev.jolm.registry;

/** A tenant named the manager's own loopback. On a node, the same name may be a registry. */
public final class LoopbackBlockedException extends RegistryException {
    private static final long serialVersionUID = 1L;

    LoopbackBlockedException(String host) {
        super(host + " is the manager's own loopback, which only a catalog in the global namespace may use;"
                + " use a Service or another host");
    }
}
