package dev.jolm.api.v0;

/** The values of a CSV's {@code status.reason}, except those of the OperatorGroup checks. */
public enum CsvReason {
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
    ScaledToZero,
    ComponentUnhealthy,
    NeedsReinstall,
    NeedsCertRotation,
    APIServiceResourceIssue,
    APIServiceResourcesNeedReinstall,
    APIServiceInstallFailed,
    BeingReplaced,
    Replaced,
    Copied
}
