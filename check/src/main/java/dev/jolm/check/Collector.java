package dev.jolm.check;

import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Report;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.Location;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Keeps the findings to show, and only counts the others. Thread-safe. */
final class Collector {
    private final Check.Settings settings;
    private final SortedSet<Finding> shown = new TreeSet<>(Finding.ORDER);
    private final Set<Location> errors = new HashSet<>();
    private int silenced;
    private int hidden;

    Collector(Check.Settings settings) {
        this.settings = settings;
    }

    /** @param silencedHere the rules that the finding's bundle turns off */
    synchronized void add(Finding finding, Set<Rule> silencedHere) {
        if (finding.level() == Level.ERROR) {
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

    synchronized Set<Location> errorLocations() {
        return Set.copyOf(errors);
    }

    synchronized Report report(int bundles, int unopened) {
        return new Report(List.copyOf(shown), bundles, unopened, silenced, hidden);
    }
}
