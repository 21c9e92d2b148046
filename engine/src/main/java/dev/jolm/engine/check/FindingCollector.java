package dev.jolm.engine.check;

import dev.jolm.api.SourceLocation;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Keeps the findings to show, and only counts the others. Thread-safe. */
final class FindingCollector {
    private final CatalogChecker.Settings settings;
    private final SortedSet<CheckFinding> shown = new TreeSet<>(CheckFinding.ORDER);
    private final Set<SourceLocation> errors = new HashSet<>();
    private int silenced;
    private int hidden;

    FindingCollector(CatalogChecker.Settings settings) {
        this.settings = settings;
    }

    /** @param silencedHere the rules that the finding's bundle turns off */
    synchronized void add(CheckFinding finding, Set<CheckRule> silencedHere) {
        if (finding.level() == FindingSeverity.ERROR) {
            errors.add(finding.location());
        }
        if (settings.ignored().contains(finding.rule()) || silencedHere.contains(finding.rule())) {
            silenced++;
        } else if (finding.level().compareTo(settings.level()) > 0) {
            hidden++;
        } else {
            shown.add(finding);
        }
    }

    synchronized Set<SourceLocation> errorLocations() {
        return Set.copyOf(errors);
    }

    synchronized CheckReport report(int bundles, int unopened) {
        return new CheckReport(List.copyOf(shown), bundles, unopened, silenced, hidden);
    }
}
