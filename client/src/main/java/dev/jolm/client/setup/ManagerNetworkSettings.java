package dev.jolm.client.setup;

import org.jspecify.annotations.Nullable;

/** Where the manager's pods listen. Zero or null means unset. */
public record ManagerNetworkSettings(
        int packageApiPort, int healthPort, @Nullable Boolean hostNetwork) {
    static final ManagerNetworkSettings UNSET = new ManagerNetworkSettings(0, 0, null);
    static final ManagerNetworkSettings DEFAULTS = new ManagerNetworkSettings(5443, 8080, false);

    public boolean isOnHost() {
        return Boolean.TRUE.equals(hostNetwork);
    }

    ManagerNetworkSettings orElse(ManagerNetworkSettings others) {
        return new ManagerNetworkSettings(
                packageApiPort == 0 ? others.packageApiPort : packageApiPort,
                healthPort == 0 ? others.healthPort : healthPort,
                hostNetwork == null ? others.hostNetwork : hostNetwork);
    }
}
