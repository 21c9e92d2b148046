package dev.jolm.manager;

import dev.jolm.registry.oci.RegistrySettings;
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
public record ManagerSettings(
        String namespace,
        @Nullable InetSocketAddress healthAddress,
        boolean fullCopies,
        Set<String> protectedCopyNamespaces,
        RegistrySettings registries,
        Clock clock) {
    public static ManagerSettings defaults(RegistrySettings registries) {
        return new ManagerSettings("olm", null, false, Set.of(), registries, Clock.systemUTC());
    }
}
