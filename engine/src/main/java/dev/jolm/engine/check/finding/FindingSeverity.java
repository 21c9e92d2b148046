package dev.jolm.engine.check.finding;

import java.util.Locale;

/** The severity of a finding, highest first. */
public enum FindingSeverity {
    /** An install or upgrade fails. */
    ERROR,
    /** It installs, but fails elsewhere or behaves unexpectedly. */
    WARNING,
    /** Advice. */
    NOTE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
