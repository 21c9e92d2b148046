package dev.jolm.catalog.channels;

import dev.jolm.api.InputException;
import java.util.Arrays;
import java.util.Locale;

/** How the upgrade edges between the bundles of a package are derived. */
public enum UpgradeGraphMode {
    /** {@link #REPLACES} if some CSV sets {@code replaces} or {@code skips}, else {@link #SEMVER}. */
    AUTO,
    /** The CSVs' {@code replaces} and {@code skips}. */
    REPLACES,
    /** Each version replaces the next lower one. */
    SEMVER,
    /** As {@link #SEMVER}, but a version skips the lower patches of its minor version. */
    SEMVER_SKIPPATCH;

    /** Also accepts the suffix {@code -mode} that {@code ci.yaml} files have. */
    public static UpgradeGraphMode parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT).replaceFirst("-mode$", "");
        return Arrays.stream(values())
                .filter(mode -> mode.toString().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "\"" + text + "\" is not a channel mode", "use replaces, semver or semver-skippatch"));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
