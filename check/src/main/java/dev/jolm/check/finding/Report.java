package dev.jolm.check.finding;

import java.util.List;

/**
 * The outcome of a check.
 *
 * @param unopened how many of the bundles a catalog names by image alone, so that their manifests were not seen
 * @param hidden how many findings were below the chosen level
 */
public record Report(List<Finding> findings, int bundles, int unopened, int silenced, int hidden) {
    public long count(Level level) {
        return findings.stream().filter(finding -> finding.level() == level).count();
    }

    public boolean passed() {
        return count(Level.ERROR) == 0;
    }
}
