package dev.jolm.net.proxy;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Optional;

/** Reads hosts that are IP addresses, without asking DNS. */
public final class IpLiterals {
    private IpLiterals() {}

    /** Empty for a name. Brackets and a zone are ignored. */
    public static Optional<InetAddress> parse(String host) {
        String bare = host.replaceAll("^\\[|]$", "").replaceFirst("%.*", "");
        return InetAddresses.isInetAddress(bare) ? Optional.of(InetAddresses.forString(bare)) : Optional.empty();
    }

    public static boolean isLoopback(String host) {
        return parse(host).filter(InetAddress::isLoopbackAddress).isPresent();
    }
}
