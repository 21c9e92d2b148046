package dev.jolm.model.api;

/** The reasons of an InstallPlan's {@code Installed} condition. */
public enum InstallPlanReason {
    InstallCheckFailed,
    InstallComponentFailed,
    MigratingStorage
}
