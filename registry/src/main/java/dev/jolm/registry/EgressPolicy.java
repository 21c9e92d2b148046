package dev.jolm.registry;

import java.net.InetAddress;

/** Which addresses a client may connect to. Link-local and cloud metadata addresses are always blocked. */
public enum EgressPolicy {
    ANYWHERE,

    /** For hosts that a tenant chose, because services on loopback trust their callers. */
    NOT_THIS_MACHINE;

    /**
     * Checks an address just before connecting.
     *
     * @throws RegistryException if {@code address}, which {@code host} resolved to, is not allowed
     */
    public void require(String host, InetAddress address) {
        EgressAddressFilter.requireDialable(host, address);
        if (this == NOT_THIS_MACHINE && EgressAddressFilter.isLocalHost(address)) {
            throw new LoopbackBlockedException(host);
        }
    }
}
