package dev.jolm.manager.source;

/** Whose permissions a catalog outside the global namespace installs with. The values of {@code --tenant-catalogs}. */
public enum TenantCatalogMode {
    /** The manager's, so only trusted users may write one. A catalog with a scoped name is treated as below. */
    authorized,
    /** Those of the ServiceAccount that the OperatorGroup names. */
    scoped,
    /** The manager's, whoever wrote it. */
    trusted
}
