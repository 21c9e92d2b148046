package dev.jolm.model.api;

/** The values of a CatalogSource's {@code status.connectionState.lastObservedState}. */
public enum CatalogConnectionState {
    CONNECTING,
    READY,
    /** Only upstream OLM writes this. */
    IDLE,
    TRANSIENT_FAILURE
}
