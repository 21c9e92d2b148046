package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.jolm.api.InputException;
import dev.jolm.api.Version;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.Catalog;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import dev.jolm.engine.resolve.constraint.CelCostBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds the releases that can satisfy a constraint. */
final class DependencyProviderFinder {
    private final VisibleCatalogs catalogs;
    private final List<CandidateRelease> installed;
    private final Set<CandidateRelease> fixed;
    private final List<RequirementCandidates> requirements;
    private final Map<BundleConstraint, Found> found = new HashMap<>();
    private final Map<CandidateRelease, VisibleCatalogs.Offer> dependencies = new HashMap<>();

    /**
     * @param releases best first, ignoring the preference for the requirer's own catalog
     * @param withheld requirements whose package has a matching release, although none of their candidates matches
     * @param excluded why other matching bundles cannot be selected
     */
    record Found(Set<CandidateRelease> releases, List<RequirementCandidates> withheld, List<String> excluded) {}

    /** @param fixed the installed releases that are in every solution */
    DependencyProviderFinder(
            VisibleCatalogs catalogs,
            List<CandidateRelease> installed,
            Set<CandidateRelease> fixed,
            List<RequirementCandidates> requirements) {
        this.catalogs = catalogs;
        this.installed = installed;
        this.fixed = fixed;
        this.requirements = requirements;
    }

    /** @throws InputException if the constraint is too expensive to evaluate */
    Found of(BundleConstraint constraint) {
        return found.computeIfAbsent(constraint, this::search);
    }

    /** Installed releases, then those in the requirer's own catalog, then the rest. */
    List<CandidateRelease> preferredBy(CandidateRelease requirer, BundleConstraint constraint) {
        return of(constraint).releases().stream()
                .sorted(comparing(release -> release.is(CandidateRelease.Origin.CATALOG)
                        && !(requirer.is(CandidateRelease.Origin.CATALOG)
                                && release.home().equals(requirer.home()))))
                .toList();
    }

    /** The catalog entry of a provider that is not directly required. */
    VisibleCatalogs.Offer offerOf(CandidateRelease dependency) {
        return requireNonNull(dependencies.get(dependency));
    }

    /** Describes the available versions of a package; empty if there are none. */
    Optional<String> availableVersions(String packageName) {
        BundleConstraint any = new BundleConstraint.InPackage(packageName, VersionRange.parse(">=0.0.0-0"));
        TreeSet<Version> versions = catalogs.all().stream()
                .flatMap(catalog -> matches(catalog, any).listings().stream())
                .map(listing -> listing.bundle().version())
                .collect(Collectors.toCollection(TreeSet::new));
        if (versions.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                versions.size() == 1
                        ? versions.first().toString()
                        : versions.size() + " versions from " + versions.first() + " to " + versions.last());
    }

    private Found search(BundleConstraint constraint) {
        CelCostBudget budget = new CelCostBudget();
        Predicate<CandidateRelease> passes = release -> constraint.test(release.properties(), budget);
        Set<CandidateRelease> releases =
                new LinkedHashSet<>(installed.stream().filter(passes).toList());
        if (releases.stream().anyMatch(fixed::contains)) {
            return new Found(releases, List.of(), List.of());
        }
        // A directly required package is limited to the candidates of its requirement.
        Map<String, RequirementCandidates> required = new LinkedHashMap<>();
        for (RequirementCandidates candidates : requirements) {
            required.putIfAbsent(candidates.packageName(), candidates);
            candidates.releases().stream().filter(passes).forEach(releases::add);
        }
        Set<String> withheld = new TreeSet<>();
        List<String> excluded = new ArrayList<>();
        for (VisibleCatalog catalog : catalogs.all()) {
            BundleConstraintIndex.Matches matches = matches(catalog, constraint);
            excluded.addAll(matches.excluded());
            for (BundleConstraintIndex.Listing listing : matches.listings()) {
                if (required.containsKey(listing.bundle().packageName())) {
                    withheld.add(listing.bundle().packageName());
                } else {
                    VisibleCatalogs.Offer offer = catalogs.offer(catalog.key(), listing);
                    dependencies.putIfAbsent(offer.release(), offer);
                    releases.add(offer.release());
                }
            }
        }
        releases.forEach(release -> withheld.remove(release.packageName()));
        required.keySet().retainAll(withheld);
        return new Found(releases, List.copyOf(required.values()), excluded);
    }

    private static BundleConstraintIndex.Matches matches(VisibleCatalog catalog, BundleConstraint constraint) {
        Catalog content = catalog.content();
        if (content == null) {
            return new BundleConstraintIndex.Matches(List.of(), List.of(), "");
        }
        BundleConstraintIndex.Matches matches =
                BundleConstraintIndex.of(content).matching(constraint);
        if (!matches.failure().isEmpty()) {
            throw new InputException(matches.failure());
        }
        return matches;
    }
}
