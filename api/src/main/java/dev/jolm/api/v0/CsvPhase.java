package dev.jolm.api.v0;

/** The values of a ClusterServiceVersion's {@code status.phase}. */
public enum CsvPhase {
    Pending,
    InstallReady,
    Installing,
    Succeeded,
    Failed,
    Replacing,
    Deleting
}
