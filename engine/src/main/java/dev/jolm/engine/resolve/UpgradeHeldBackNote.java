package dev.jolm.engine.resolve;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import java.util.Optional;

/**
 * Why a requirement does not get a newer release than the installed or selected one.
 *
 * @param outsidePin for {@link Reason#Pinned}, the version that the pin excludes
 */
public record UpgradeHeldBackNote(Reason reason, String message, Optional<Version> outsidePin) {
    private static final int MAX_LENGTH = 2000;

    /** The message quotes catalog content, so it is escaped and truncated to fit a condition. */
    static UpgradeHeldBackNote of(Reason reason, String message) {
        return new UpgradeHeldBackNote(
                reason,
                UntrustedTextFormatter.shorten(UntrustedTextFormatter.oneLine(message), MAX_LENGTH),
                Optional.empty());
    }

    static UpgradeHeldBackNote outsidePin(String release, Version version, VersionPin pin) {
        String message = release + " (version " + version + ") is available, but does not match " + pin.describe()
                + ". Change or remove that annotation to upgrade.";
        return new UpgradeHeldBackNote(Reason.Pinned, of(Reason.Pinned, message).message, Optional.of(version));
    }

    /** Used as condition reasons, so the names must not change. */
    public enum Reason {
        KubernetesTooOld,
        UnsupportedInstallMode,
        NoInstallModes,
        RequirementNotMet,
        Conflict,
        InvalidRelease,
        DeprecatedRelease,
        HeadUnreachable,
        NotInCatalog,
        AwaitingInstalledRelease,
        AwaitingDependency,
        ReleaseAbandoned,
        Pinned
    }
}
