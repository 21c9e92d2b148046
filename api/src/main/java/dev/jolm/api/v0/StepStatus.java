package dev.jolm.api.v0;

/** The values of {@code status} in an InstallPlan's steps. */
public enum StepStatus {
    /** It has not run yet. */
    Unknown,
    Created,
    Present,
    WaitingForApi,
    /** An optional object whose API the cluster does not serve. */
    NotCreated
}
