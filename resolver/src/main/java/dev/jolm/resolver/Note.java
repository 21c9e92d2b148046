package dev.jolm.resolver;

import dev.jolm.model.Version;
import java.util.Optional;

/**
 * Why a Subscription does not get a better release than the one it has or is given.
 *
 * @param outsidePin for {@link Reason#Pinned}, the version that the pin excludes
 */
public record Note(Reason reason, String message, Optional<Version> outsidePin) {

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
