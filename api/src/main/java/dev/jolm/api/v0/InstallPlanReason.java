package dev.jolm.api.v0;

/** The reasons of an InstallPlan's {@code Installed} condition. */
public enum InstallPlanReason {
    InstallCheckFailed,
    InstallComponentFailed,
    MigratingStorage
}
