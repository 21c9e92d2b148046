package dev.jolm.resolver;

import dev.jolm.catalog.ClusterNeeds;
import dev.jolm.model.Version;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.InstallMode;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a resolution depends on. The order of the lists does not matter.
 *
 * @param installed the namespace's own CSVs; copies are ignored
 * @param serving the original CSVs of other namespaces whose operators serve this one
 * @param kubeVersion the cluster's; null if {@code minKubeVersion} is not to be weighed
 * @param installModes those that a release must all support; empty if any release will do
 * @param failForward whether a failed CSV may be replaced
 * @param learnt what pulled bundles turned out to need; it overrides {@link Bundle#needs()}
 */
public record Request(
        String namespace,
        List<Subscription> subscriptions,
        List<ClusterServiceVersion> installed,
        List<ClusterServiceVersion> serving,
        List<VisibleCatalog> catalogs,
        @Nullable Version kubeVersion,
        Set<InstallMode> installModes,
        boolean failForward,
        Map<BundleId, ClusterNeeds> learnt) {}
