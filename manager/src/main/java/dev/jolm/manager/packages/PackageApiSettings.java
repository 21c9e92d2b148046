package dev.jolm.manager.packages;

import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Where the package API is served.
 *
 * @param besideApiServer whether the API server runs on this machine; the manager then creates the Service and the
 *     APIService itself, and deletes the APIService when it stops
 * @param secureMetrics whether this is the only port that serves metrics
 */
public record PackageApiSettings(InetSocketAddress address, boolean besideApiServer, boolean secureMetrics) {
    /** Listens on all addresses, behind the Service and APIService of an installation. */
    public static PackageApiSettings onPort(int port, boolean secureMetrics) {
        return new PackageApiSettings(new InetSocketAddress(port), false, secureMetrics);
    }

    /** Listens on a free loopback port, for a sandbox. */
    public static PackageApiSettings onLoopback() {
        return new PackageApiSettings(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), true, false);
    }
}
