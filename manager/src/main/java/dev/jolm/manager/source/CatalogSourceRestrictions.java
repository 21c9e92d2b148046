package dev.jolm.manager.source;

import dev.jolm.api.ObjectKey;
import dev.jolm.engine.group.TrustedInstallerAdmissionPolicies;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.oci.AllowedRegistries;
import java.util.Optional;

/**
 * The administrator's restrictions on catalogs.
 *
 * @param tenants whose permissions a catalog outside the global namespace installs with
 * @param inCluster whether the manager runs as a pod; such catalogs then cannot reach its loopback interface
 * @param helperImage jolm's own image, for reading images that only a node can pull; empty if there is none
 * @param globalPullSecret the name of a pull Secret in the global namespace; empty if there is none
 */
public record CatalogSourceRestrictions(
        TenantCatalogMode tenants,
        AllowedRegistries registries,
        boolean inCluster,
        String helperImage,
        String globalPullSecret) {
    public static final CatalogSourceRestrictions DEFAULT =
            new CatalogSourceRestrictions(TenantCatalogMode.authorized, AllowedRegistries.ANY, false, "");

    public CatalogSourceRestrictions(
            TenantCatalogMode tenants, AllowedRegistries registries, boolean inCluster, String helperImage) {
        this(tenants, registries, inCluster, helperImage, "");
    }

    /** Whether a catalog installs only with the OperatorGroup's ServiceAccount. Untrusted users can write these. */
    public boolean isScoped(ObjectKey catalog, String globalNamespace) {
        return !catalog.namespace().equals(globalNamespace)
                && (tenants == TenantCatalogMode.scoped || TrustedInstallerAdmissionPolicies.hasScopedName(catalog));
    }

    /** None for a scoped catalog, whose author could otherwise read any image that the Secret gives access to. */
    public Optional<ObjectKey> globalPullSecretFor(ObjectKey catalog, String globalNamespace) {
        return globalPullSecret.isEmpty() || isScoped(catalog, globalNamespace)
                ? Optional.empty()
                : Optional.of(new ObjectKey(globalNamespace, globalPullSecret));
    }

    /** The addresses that the manager may connect to for a catalog. */
    public EgressPolicy egressPolicy(boolean globalCatalog) {
        return inCluster && !globalCatalog ? EgressPolicy.NOT_THIS_MACHINE : EgressPolicy.ANYWHERE;
    }
}
