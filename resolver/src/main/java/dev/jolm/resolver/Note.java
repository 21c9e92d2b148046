package dev.jolm.resolver;

/** Why a Subscription does not get a better release than the one it has or is given. */
public record Note(Reason reason, String message) {

    /** Stable words, fit for the reason of a condition. */
    public enum Reason {
        KubernetesTooOld,
        UnsupportedInstallMode,
        NoInstallModes,
        RequirementNotMet,
        Conflict,
        InvalidRelease,
        DeprecatedRelease,
        HeadUnreachable,
        AwaitingInstalledRelease,
        AwaitingDependency,
        ReleaseAbandoned,
        Pinned
    }
}
