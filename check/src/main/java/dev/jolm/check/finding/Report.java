package dev.jolm.check.finding;

import java.util.List;

/**
 * The result of a check.
 *
 * @param unopened the number of bundles that the catalog references only by image, so their manifests were not checked
 * @param hidden the number of findings below the chosen level
 */
public record Report(List<Finding> findings, int bundles, int unopened, int silenced, int hidden) {
    public long count(Level level) {
        return findings.stream().filter(finding -> finding.level() == level).count();
    }

    public boolean passed() {
        return count(Level.ERROR) == 0;
    }
}
