package dev.jolm.manager.source;

/** Whose permissions a catalog outside the global namespace installs with. The values of {@code --tenant-catalogs}. */
public enum TenantCatalogMode {
    /** The manager's, so only trusted users may write such a catalog. One with a scoped name is treated as scoped. */
    authorized,
    /** The permissions of the OperatorGroup's ServiceAccount. */
    scoped,
    /** The manager's, regardless of who wrote the catalog. */
    trusted
}
