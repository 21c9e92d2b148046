package dev.jolm.api.v0;

/** The types of an InstallPlan's conditions. */
public enum InstallPlanConditionType {
    Installed,
    /** Its reason comes from the first finding that blocks the InstallPlan. */
    Obstructed
}
