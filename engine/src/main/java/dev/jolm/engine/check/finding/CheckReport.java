package dev.jolm.engine.check.finding;

import java.util.List;

/**
 * The result of a check.
 *
 * @param unopened the number of bundles that the catalog references only by image, so their manifests were not checked
 * @param hidden the number of findings below the chosen level
 */
public record CheckReport(List<CheckFinding> findings, int bundles, int unopened, int silenced, int hidden) {
    public long count(FindingSeverity severity) {
        return findings.stream().filter(finding -> finding.level() == severity).count();
    }

    public boolean passed() {
        return !hasAtLeast(FindingSeverity.ERROR);
    }

    /** Whether a finding is this severe, or more so. */
    public boolean hasAtLeast(FindingSeverity severity) {
        return findings.stream().anyMatch(finding -> finding.level().compareTo(severity) <= 0);
    }
}
