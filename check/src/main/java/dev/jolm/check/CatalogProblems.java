package dev.jolm.check;

import dev.jolm.catalog.Problem;
import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Rule;
import java.util.Optional;

/** Gives an id to each problem that the reading of a catalog met. */
final class CatalogProblems {
    private CatalogProblems() {}

    /** @param alone whether only one bundle of the package was given, so the others are unknown */
    static Optional<Finding> finding(Problem problem, boolean alone) {
        Optional<Rule> rule = switch (problem.topic()) {
            case VERSION_RANGE -> Optional.of(Rule.VERSION_RANGE);
            case BAD_EDGE -> Optional.of(Rule.UPGRADE_EDGE);
            case UNREACHABLE -> Optional.of(Rule.BUNDLE_UNREACHABLE);
            case IDENTITY -> Optional.of(Rule.BUNDLE_IDENTITY);
            case ABSENT_PREDECESSOR -> alone ? Optional.empty() : Optional.of(Rule.REPLACES_ABSENT);
            case CHANNELS -> alone ? Optional.empty() : Optional.of(Rule.CHANNELS);
            // // The bundle rules already report this, with the exact line.
            case IMAGE -> Optional.empty();
            case OTHER -> Optional.of(problem.isError() ? Rule.UNUSABLE : Rule.CATALOG_QUIRK);
        };
        String message = problem.message().replaceFirst("^its ", "the package's ");
        return rule.map(found -> Finding.of(found, problem.location(), problem.packageName(), message));
    }
}
