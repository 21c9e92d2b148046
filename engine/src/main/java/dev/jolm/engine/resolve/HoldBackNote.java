package dev.jolm.engine.resolve;

import dev.jolm.api.DisplayText;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import java.util.Optional;

/**
 * Why a requirement does not get a better release than the one it has or is given.
 *
 * @param outsidePin for {@link Reason#Pinned}, the version that the pin excludes
 */
public record HoldBackNote(Reason reason, String message, Optional<Version> outsidePin) {
    private static final int MAX_LENGTH = 2000;

    /** It quotes catalogs, so it is made printable and cut to fit a condition. */
    static HoldBackNote of(Reason reason, String message) {
        return new HoldBackNote(
                reason, DisplayText.shorten(DisplayText.oneLine(message), MAX_LENGTH), Optional.empty());
    }

    static HoldBackNote outsidePin(String release, Version version, VersionPin pin) {
        String message = release + " (version " + version + ") is available, and outside " + pin.describe()
                + ". Change or remove that annotation to upgrade.";
        return new HoldBackNote(Reason.Pinned, of(Reason.Pinned, message).message, Optional.of(version));
    }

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
