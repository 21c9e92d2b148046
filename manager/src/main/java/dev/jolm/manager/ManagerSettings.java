package dev.jolm.manager;

import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a manager runs.
 *
 * @param namespace the global catalog namespace
 * @param healthAddress where health and metrics are served; null for nowhere
 * @param fullCopies whether copied CSVs repeat the whole original
 * @param protectedCopyNamespaces namespaces that keep their copies when an OLMConfig disables them
 */
public record ManagerSettings(String namespace, @Nullable InetSocketAddress healthAddress, boolean fullCopies, Set<String> protectedCopyNamespaces, Clock clock) {
    public static ManagerSettings defaults() {
        return new ManagerSettings("olm", null, false, Set.of(), Clock.systemUTC());
    }
}
