package dev.jolm.manager;

import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.packages.PackageApiSettings;
import dev.jolm.manager.source.CatalogPolicy;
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
 * @param candidate how it takes part in leader election; null if it is the only manager
 * @param catalogPolicy what catalogs may do
 * @param packageApi where the package API is served; null for nowhere
 */
public record ManagerSettings(
        String namespace,
        @Nullable InetSocketAddress healthAddress,
        boolean fullCopies,
        Set<String> protectedCopyNamespaces,
        RegistrySettings registries,
        Clock clock,
        @Nullable LeaderCandidate candidate,
        CatalogPolicy catalogPolicy,
        @Nullable PackageApiSettings packageApi) {
    public ManagerSettings(
            String namespace,
            @Nullable InetSocketAddress healthAddress,
            boolean fullCopies,
            Set<String> protectedCopyNamespaces,
            RegistrySettings registries,
            Clock clock) {
        this(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                null,
                CatalogPolicy.DEFAULT,
                null);
    }

    public ManagerSettings withCandidate(@Nullable LeaderCandidate replica) {
        return new ManagerSettings(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                replica,
                catalogPolicy,
                packageApi);
    }

    public ManagerSettings withCatalogPolicy(CatalogPolicy policy) {
        return new ManagerSettings(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                candidate,
                policy,
                packageApi);
    }

    public ManagerSettings withPackageApi(@Nullable PackageApiSettings served) {
        return new ManagerSettings(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                candidate,
                catalogPolicy,
                served);
    }

    public static ManagerSettings defaults(RegistrySettings registries) {
        return new ManagerSettings("olm", null, false, Set.of(), registries, Clock.systemUTC());
    }
}
