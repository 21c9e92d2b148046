package dev.jolm.manager.source;

import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.oci.AllowedRegistries;

/**
 * What an administrator allows catalogs.
 *
 * @param tenants whose permissions a catalog outside the global namespace installs with
 * @param inCluster whether the manager runs as a pod of the cluster, whose loopback is then closed to such catalogs
 * @param helperImage jolm's own image, for reading what only a node can pull; empty if there is none
 */
public record CatalogPolicy(
        TenantCatalogMode tenants, AllowedRegistries registries, boolean inCluster, String helperImage) {
    public static final CatalogPolicy DEFAULT =
            new CatalogPolicy(TenantCatalogMode.authorized, AllowedRegistries.ANY, false, "");

    /** What the manager may dial for a catalog. */
    public EgressPolicy reach(boolean globalCatalog) {
        return inCluster && !globalCatalog ? EgressPolicy.NOT_THIS_MACHINE : EgressPolicy.ANYWHERE;
    }
}
