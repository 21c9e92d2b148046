package dev.jolm.engine.resolve;

import dev.jolm.api.Version;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.ClusterRequirements;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** All that a resolution depends on. The order of the lists does not matter. */
public record ResolutionRequest(
        List<PackageRequirement> requirements,
        List<InstalledRelease> installed,
        List<VisibleCatalog> catalogs,
        Target target) {
    /**
     * The namespace and cluster that the releases have to fit.
     *
     * @param kubeVersion null to ignore {@code minKubeVersion}
     * @param installModes those that a release must all support; empty if any release will do
     * @param converted tells by a package's name whether its bundles are converted from removed APIs
     * @param pulled what pulled bundles turned out to need; it overrides {@link Bundle#needs()}
     * @param serving the operators of other namespaces that serve this one
     * @param served the operators of the namespaces that this one serves; read only for a rollback, which must not
     *     break them
     */
    public record Target(
            String namespace,
            @Nullable Version kubeVersion,
            Set<InstallMode> installModes,
            Predicate<String> converted,
            Map<BundleId, ClusterRequirements> pulled,
            List<InstalledRelease> serving,
            Supplier<List<InstalledRelease>> served) {
        /** A namespace on its own, in which any release can run. */
        public static Target unconstrained(String namespace) {
            return new Target(namespace, null, Set.of(), name -> false, Map.of(), List.of(), List::of);
        }
    }
}
