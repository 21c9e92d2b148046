package dev.jolm.registry;

import com.google.common.net.InetAddresses;
import dev.jolm.net.proxy.IpLiterals;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;

/** Decides which network addresses may be connected to. Performs no DNS lookups. */
public final class EgressAddressFilter {
    /** Cloud providers serve instance credentials on link-local addresses and on these. */
    private static final Set<InetAddress> METADATA_SERVICES =
            Set.of(InetAddresses.forString("fd00:ec2::254"), InetAddresses.forString("100.100.100.200"));

    private EgressAddressFilter() {}

    /** Parses an IP literal, with or without brackets; empty for a host name. */
    public static Optional<InetAddress> literal(String host) {
        return IpLiterals.parse(host);
    }

    public static boolean isLoopback(String host) {
        return host.equalsIgnoreCase("localhost") || IpLiterals.isLoopback(host);
    }

    /** A connection to the wildcard address goes to loopback. */
    public static boolean isLocalHost(InetAddress address) {
        return address.isLoopbackAddress() || address.isAnyLocalAddress();
    }

    /**
     * Checks an address just before connecting.
     *
     * @throws RegistryException if {@code address}, which {@code host} resolved to, is always blocked
     */
    public static void requireDialable(String host, InetAddress address) {
        if (address.isLinkLocalAddress() || METADATA_SERVICES.contains(address)) {
            throw new RegistryException(
                    host + " is a link-local or cloud metadata address, which jolm never connects to;"
                            + " use a server with an ordinary address");
        }
    }
}
