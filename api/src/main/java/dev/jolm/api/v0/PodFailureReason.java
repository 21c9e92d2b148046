package dev.jolm.api.v0;

/** Why an operator's pods are not running, in the order in which a starting pod can hit these problems. */
public enum PodFailureReason {
    QuotaExceeded,
    PodSecurityViolation,
    PodRefused,
    Unschedulable,
    ImagePullFailed,
    MissingSecret,
    MissingConfigMap,
    PodSetupFailed,
    ContainerCannotStart,
    OutOfMemory,
    MissingPermission,
    ProbeFailed,
    CrashLoop
}
