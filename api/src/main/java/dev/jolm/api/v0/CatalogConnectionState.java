package dev.jolm.api.v0;

/** The values of a CatalogSource's {@code status.connectionState.lastObservedState}. */
public enum CatalogConnectionState {
    CONNECTING,
    READY,
    /** Only upstream OLM writes this. */
    IDLE,
    TRANSIENT_FAILURE
}
