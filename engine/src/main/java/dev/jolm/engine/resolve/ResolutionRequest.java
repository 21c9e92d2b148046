package dev.jolm.engine.resolve;

import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.BundleClusterRequirements;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All inputs of a resolution. The order of the lists does not matter. */
public record ResolutionRequest(
        List<PackageRequirement> requirements,
        List<InstalledRelease> installed,
        List<VisibleCatalog> catalogs,
        Target target) {
    /**
     * The namespace and cluster that the releases must be compatible with.
     *
     * @param kubeVersion null to ignore {@code minKubeVersion}
     * @param installModes the modes that a release must support; empty to accept any release
     * @param converted tests by package name whether bundles are converted from removed APIs
     * @param pulled the actual requirements of pulled bundles, which override {@link Bundle#needs()}
     * @param serving the operators in other namespaces that target this one
     * @param served the operators in this namespace's targets; read only for a rollback, which must not break them
     */
    public record Target(
            String namespace,
            @Nullable Version kubeVersion,
            Set<InstallMode> installModes,
            Predicate<String> converted,
            Map<BundleId, BundleClusterRequirements> pulled,
            List<InstalledRelease> serving,
            Supplier<List<InstalledRelease>> served) {
        /** An isolated namespace in which any release can run. */
        public static Target unconstrained(String namespace) {
            return new Target(namespace, null, Set.of(), name -> false, Map.of(), List.of(), List::of);
        }
    }
}
