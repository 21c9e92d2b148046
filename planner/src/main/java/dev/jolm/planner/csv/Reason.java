package dev.jolm.planner.csv;

/** The values of a CSV's {@code status.reason}, but for those of the group checks. */
public enum Reason {
    RequirementsUnknown,
    RequirementsNotMet,
    AllRequirementsMet,
    OperatorConditionNotUpgradeable,
    InvalidInstallStrategy,
    InvalidWebhookDescription,
    OwnerConflict,
    InstallComponentFailed,
    InstallComponentFailedNoRetry,
    DetectedClusterChange,
    InstallSucceeded,
    InstallWaiting,
    InstallCheckFailed,
    ComponentUnhealthy,
    NeedsReinstall,
    NeedsCertRotation,
    APIServiceResourceIssue,
    APIServiceResourcesNeedReinstall,
    APIServiceInstallFailed,
    BeingReplaced,
    Replaced
}
