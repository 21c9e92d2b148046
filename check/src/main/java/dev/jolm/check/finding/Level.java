package dev.jolm.check.finding;

import java.util.Locale;

/** How much a finding matters, worst first. */
public enum Level {
    /** An install or upgrade fails. */
    ERROR,
    /** It installs, but fails elsewhere or does not do what it seems to. */
    WARNING,
    /** Advice. */
    NOTE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
