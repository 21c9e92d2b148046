package dev.jolm.resolver;

import static java.util.stream.Collectors.toSet;

import dev.jolm.model.InputException;
import dev.jolm.resolver.constraint.CelBudget;
import dev.jolm.resolver.constraint.Constraint;
import dev.jolm.resolver.constraint.Requirement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The releases that the requirements can reach, and the facts about them, as clauses. Each fact has a variable that
 * turns it on, so that it can be tried, left out or blamed.
 */
final class SatProblem {
    private final SatSolver sat = new SatSolver();
    private final List<Candidates> requirements;
    private final List<Release> installed;
    private final Set<Release> fixed;
    private final ProviderFinder providers;
    private final Map<Release, Integer> releases = new LinkedHashMap<>();
    private final Map<Fact, Integer> switches = new LinkedHashMap<>();
    private final Map<Constraint, Integer> met = new HashMap<>();
    private final Map<Release, List<Fact>> factsAbout = new HashMap<>();
    private final Map<Requirement, List<Release>> forbidden = new HashMap<>();
    private final Deque<Release> unexplored = new ArrayDeque<>();

    SatProblem(List<Candidates> requirements, List<Release> installed, VisibleCatalogs catalogs) {
        this.requirements = requirements;
        this.installed = installed;
        this.fixed = new LinkedHashSet<>(installed);
        List<Candidates> active = requirements.stream()
                .filter(candidates -> candidates.failure() == null)
                .toList();
        active.forEach(candidates -> candidates.current().ifPresent(fixed::remove));
        this.providers = new ProviderFinder(catalogs, installed, fixed, requirements);

        installed.forEach(this::variable);
        active.forEach(this::encodeRequirement);
        while (!unexplored.isEmpty()) {
            explore(unexplored.remove());
        }
        releases.keySet().forEach(this::encodeProhibitions);
        encodeClaims();
    }

    SatSolver sat() {
        return sat;
    }

    List<Candidates> requirements() {
        return requirements;
    }

    Candidates candidatesOf(String requirement) {
        return requirements.stream()
                .filter(candidates -> candidates.name().equals(requirement))
                .findFirst()
                .orElseThrow();
    }

    /** A requirement that has it or could take it. */
    Optional<Candidates> ownerOf(Release release) {
        return requirements.stream()
                .filter(candidates -> candidates.releases().contains(release))
                .findFirst();
    }

    List<Release> installed() {
        return installed;
    }

    /** The installed releases that no requirement can replace. */
    Set<Release> fixed() {
        return fixed;
    }

    ProviderFinder providers() {
        return providers;
    }

    Set<Fact> facts() {
        return switches.keySet();
    }

    /** Its requirements, and what makes it unusable. */
    List<Fact> factsAbout(Release release) {
        return factsAbout.getOrDefault(release, List.of());
    }

    /** What it needs another release for, in the order of its properties. */
    List<Fact.Requires> needsOf(Release release) {
        return factsAbout(release).stream()
                .filter(fact -> fact instanceof Fact.Requires requires
                        && !requires.requirement().forbids())
                .map(Fact.Requires.class::cast)
                .toList();
    }

    /** The releases that a top-level {@code not} rules out. */
    List<Release> forbiddenBy(Requirement requirement) {
        return forbidden.getOrDefault(requirement, List.of());
    }

    int variable(Release release) {
        return releases.computeIfAbsent(release, unused -> {
            unexplored.add(release);
            return sat.variable();
        });
    }

    int variable(Fact fact) {
        if (fact instanceof Fact.Takes takes) {
            return variable(takes.release());
        }
        if (fact instanceof Fact.Stays stays) {
            return variable(stays.release());
        }
        return switches.computeIfAbsent(fact, unused -> sat.variable());
    }

    private List<Integer> variables(Collection<Release> some) {
        return some.stream().map(this::variable).toList();
    }

    private void encodeRequirement(Candidates candidates) {
        int wants = variable(new Fact.Wants(candidates.name()));
        sat.someOf(wants, variables(candidates.releases()));
        // Within one package the claims see to this; an edge may also lead from another package.
        candidates
                .current()
                .filter(current -> !current.packageName().equals(candidates.packageName()))
                .ifPresent(current -> sat.atMostOneOf(wants, variables(candidates.releases())));
    }

    private void explore(Release release) {
        if (release.is(Release.Origin.SERVING)) {
            return;
        }
        release.obstacles().forEach(obstacle -> encodeObstacle(release, obstacle));
        if (release.is(Release.Origin.CATALOG) && !release.obstacles().isEmpty()) {
            return;
        }
        for (Requirement requirement : release.requirements()) {
            try {
                if (!requirement.forbids()) {
                    int isMet = met(requirement.constraint());
                    sat.clause(-about(release, requirement), -variable(release), isMet);
                }
            } catch (InputException e) {
                encodeObstacle(release, Release.Obstacle.invalid(e));
            }
        }
    }

    private int met(Constraint constraint) {
        return met.computeIfAbsent(constraint, unused -> {
            List<Integer> options = variables(providers.of(constraint).releases());
            int isMet = sat.variable();
            sat.someOf(isMet, options);
            return isMet;
        });
    }

    private void encodeObstacle(Release release, Release.Obstacle obstacle) {
        sat.clause(-about(release, new Fact.Unusable(Fact.Holder.of(release), obstacle)), -variable(release));
    }

    private void encodeProhibitions(Release release) {
        for (Requirement requirement : release.requirements()) {
            try {
                if (requirement.forbids()) {
                    List<Release> others = forbidden.computeIfAbsent(requirement, this::failing);
                    int forbids = about(release, requirement);
                    others.stream()
                            .filter(other -> other != release)
                            .filter(other -> release.is(Release.Origin.CATALOG) || other.is(Release.Origin.CATALOG))
                            .forEach(other -> sat.clause(-forbids, -variable(release), -variable(other)));
                }
            } catch (InputException e) {
                encodeObstacle(release, Release.Obstacle.invalid(e));
            }
        }
    }

    private List<Release> failing(Requirement requirement) {
        CelBudget budget = new CelBudget();
        return releases.keySet().stream()
                .filter(release -> !requirement.constraint().test(release.traits(), budget))
                .toList();
    }

    private int about(Release release, Requirement requirement) {
        return about(release, new Fact.Requires(Fact.Holder.of(release), requirement));
    }

    private int about(Release release, Fact fact) {
        factsAbout.computeIfAbsent(release, unused -> new ArrayList<>()).add(fact);
        return variable(fact);
    }

    private void encodeClaims() {
        Map<Release.Claim, List<Release>> claimants = new LinkedHashMap<>();
        for (Release release : releases.keySet()) {
            release.claims()
                    .forEach(claim -> claimants
                            .computeIfAbsent(claim, unused -> new ArrayList<>())
                            .add(release));
        }
        claimants.forEach((claim, rivals) -> {
            String first = rivals.get(0).packageName();
            boolean impliedByPackage = !(claim instanceof Release.Claim.OnPackage)
                    && rivals.stream().allMatch(rival -> rival.packageName().equals(first));
            if (rivals.size() > 1 && !impliedByPackage) {
                encodeClaim(claim, rivals);
            }
        });
    }

    /** Clashes among what is installed already are not for resolution to settle, and are let be. */
    private void encodeClaim(Release.Claim claim, List<Release> rivals) {
        int unique = variable(new Fact.Unique(claim));
        List<Release> offered = rivals.stream()
                .filter(rival -> rival.is(Release.Origin.CATALOG))
                .toList();
        Set<String> heldHere = rivals.stream()
                .filter(rival -> rival.is(Release.Origin.INSTALLED))
                .map(Release::packageName)
                .collect(toSet());
        sat.atMostOneOf(unique, variables(offered));
        for (Release present : rivals) {
            if (!present.is(Release.Origin.CATALOG)) {
                offered.stream()
                        .filter(offer -> !present.is(Release.Origin.SERVING) || !heldHere.contains(offer.packageName()))
                        .forEach(offer -> sat.clause(-unique, -variable(present), -variable(offer)));
            }
        }
    }
}
