package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.upgrade.AddedUpgradeEdge;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A package to install and keep up to date.
 *
 * @param channel empty for the package's default
 * @param startingRelease the name of the release to install first; empty for the newest compatible one
 * @param versionRange the raw pin, which may be malformed; empty if there is none
 * @param installed the name of its {@link InstalledRelease}; empty if it has none
 * @param rejection set if the caller found it invalid. It then fails, and its installed release is kept.
 */
public record PackageRequirement(
        Owner owner,
        ObjectKey catalog,
        String packageName,
        String channel,
        String startingRelease,
        String versionRange,
        String installed,
        History history,
        Shortcuts shortcuts,
        Set<Option> options,
        Optional<GroupResolutionOutcome.Failed> rejection) {
    /**
     * The object that declares a requirement, as it is named in messages.
     *
     * @param name unique within a request
     * @param created when two new requirements conflict, the older one wins
     */
    public record Owner(String kind, String name, Instant created) {
        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    /**
     * The releases that were installed for a requirement before, newest first.
     *
     * @param lastInstalled the name of its last release, which may have been deleted; empty if there is none
     * @param succeeded a rollback can return to any of these that has an image, even if no catalog lists it any more
     * @param abandoned the releases that missed their deadline and are not retried
     */
    public record History(String lastInstalled, List<Bundle> succeeded, List<Bundle> abandoned) {
        public static final History NONE = new History("", List.of(), List.of());
    }

    /**
     * Where an upgrade may leave the channel's own edges.
     *
     * @param uninstallable the names of releases that are passed over if a later one leads on from them
     */
    public record Shortcuts(Optional<AddedUpgradeEdge> edge, Set<String> uninstallable) {
        public static final Shortcuts NONE = new Shortcuts(Optional.empty(), Set.of());
    }

    public enum Option {
        /** It exists only to keep a dependency up to date, so the other requirements take precedence. */
        DEPENDENCY,
        /** Its upgrades may wait for approval, so a missing dependency is installed separately from them. */
        NEEDS_APPROVAL,
        /** An upgrade that was abandoned is rolled back. */
        ROLL_BACK_ON_FAILURE
    }

    /** For a first install from the default channel. */
    public static PackageRequirement newest(Owner owner, ObjectKey catalog, String packageName) {
        return new PackageRequirement(
                owner, catalog, packageName, "", "", "", "", History.NONE, Shortcuts.NONE, Set.of(), Optional.empty());
    }

    public String name() {
        return owner.name();
    }

    boolean has(Option option) {
        return options.contains(option);
    }

    /** The pin, formatted for messages. */
    Optional<String> describePin() {
        return versionRange.isEmpty() ? Optional.empty() : Optional.of(VersionPin.named(versionRange));
    }
}
