package dev.jolm.manager;

import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.kube.election.LeaderCandidate;
import dev.jolm.manager.packages.PackageApiSettings;
import dev.jolm.manager.source.CatalogSourceRestrictions;
import dev.jolm.registry.oci.RegistrySettings;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The manager's configuration.
 *
 * @param namespace the global catalog namespace
 * @param healthAddress where health and metrics are served; null to disable them
 * @param fullCopies whether copied CSVs contain the whole original
 * @param protectedCopyNamespaces namespaces that keep their copied CSVs when an OLMConfig disables copies
 * @param candidate the leader election settings; null if this is the only replica
 * @param catalogPolicy what catalogs are allowed to do
 * @param packageApi where the package API is served; null to disable it
 * @param imageRewrites for the images of every operator
 */
public record ManagerSettings(
        String namespace,
        @Nullable InetSocketAddress healthAddress,
        boolean fullCopies,
        Set<String> protectedCopyNamespaces,
        RegistrySettings registries,
        Clock clock,
        @Nullable LeaderCandidate candidate,
        CatalogSourceRestrictions catalogPolicy,
        @Nullable PackageApiSettings packageApi,
        ImageRewrites imageRewrites) {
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
                CatalogSourceRestrictions.DEFAULT,
                null,
                ImageRewrites.NONE);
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
                packageApi,
                imageRewrites);
    }

    public ManagerSettings withCatalogPolicy(CatalogSourceRestrictions policy) {
        return new ManagerSettings(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                candidate,
                policy,
                packageApi,
                imageRewrites);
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
                served,
                imageRewrites);
    }

    public ManagerSettings withImageRewrites(ImageRewrites rewrites) {
        return new ManagerSettings(
                namespace,
                healthAddress,
                fullCopies,
                protectedCopyNamespaces,
                registries,
                clock,
                candidate,
                catalogPolicy,
                packageApi,
                rewrites);
    }

    public static ManagerSettings defaults(RegistrySettings registries) {
        return new ManagerSettings("olm", null, false, Set.of(), registries, Clock.systemUTC());
    }
}
