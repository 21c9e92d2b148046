package dev.jolm.model.api;

/** The values of an InstallPlan's {@code status.phase}. */
public enum InstallPlanPhase {
    RequiresApproval,
    Installing,
    Complete,
    Failed
}
