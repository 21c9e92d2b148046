package dev.jolm.manager.source;

import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.oci.AllowedRegistries;

/**
 * The administrator's restrictions on catalogs.
 *
 * @param tenants whose permissions a catalog outside the global namespace installs with
 * @param inCluster whether the manager runs as a pod; such catalogs then cannot reach its loopback interface
 * @param helperImage jolm's own image, for reading images that only a node can pull; empty if there is none
 */
public record CatalogSourceRestrictions(
        TenantCatalogMode tenants, AllowedRegistries registries, boolean inCluster, String helperImage) {
    public static final CatalogSourceRestrictions DEFAULT =
            new CatalogSourceRestrictions(TenantCatalogMode.authorized, AllowedRegistries.ANY, false, "");

    /** The addresses that the manager may connect to for a catalog. */
    public EgressPolicy egressPolicy(boolean globalCatalog) {
        return inCluster && !globalCatalog ? EgressPolicy.NOT_THIS_MACHINE : EgressPolicy.ANYWHERE;
    }
}
