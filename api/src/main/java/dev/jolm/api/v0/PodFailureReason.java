package dev.jolm.api.v0;

/** Why an operator's pods do not run, in the order in which a pod meets these problems. */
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
