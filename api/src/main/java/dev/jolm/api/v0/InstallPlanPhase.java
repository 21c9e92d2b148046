package dev.jolm.api.v0;

/** The values of an InstallPlan's {@code status.phase}. */
public enum InstallPlanPhase {
    RequiresApproval,
    Installing,
    Complete,
    Failed
}
