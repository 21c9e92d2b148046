package dev.jolm.api.v0;

/** The types of an InstallPlan's conditions. */
public enum InstallPlanConditionType {
    Installed,
    /** Its reason is that of the first finding that stops the plan. */
    Obstructed
}
