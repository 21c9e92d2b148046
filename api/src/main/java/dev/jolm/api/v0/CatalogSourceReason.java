package dev.jolm.api.v0;

/** The values of a CatalogSource's {@code status.reason}. */
public enum CatalogSourceReason {
    SpecInvalidError,
    ConfigMapError,
    RegistryServerError,
    InsufficientMemory,
    SignatureRejected,
    /** The catalog is still served, and polled at the default interval. */
    InvalidIntervalError
}
