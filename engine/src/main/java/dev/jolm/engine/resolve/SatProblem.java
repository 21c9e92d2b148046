package dev.jolm.engine.resolve;

import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.engine.resolve.constraint.BundleConstraint;
import dev.jolm.engine.resolve.constraint.CelCostBudget;
import dev.jolm.engine.resolve.constraint.DependencyRequirement;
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
 * The releases reachable from the requirements, and the facts about them, encoded as clauses. Each fact has a selector
 * variable, so that it can be assumed, dropped or cited in a conflict.
 */
final class SatProblem {
    private final SatSolver sat = new SatSolver();
    private final List<RequirementCandidates> requirements;
    private final List<CandidateRelease> installed;
    private final Set<CandidateRelease> fixed;
    private final DependencyProviderFinder providers;
    private final Map<CandidateRelease, Integer> releases = new LinkedHashMap<>();
    private final Map<SolverConstraint, Integer> switches = new LinkedHashMap<>();
    private final Map<BundleConstraint, Integer> met = new HashMap<>();
    private final Map<CandidateRelease, List<SolverConstraint>> factsAbout = new HashMap<>();
    private final Map<DependencyRequirement, List<CandidateRelease>> forbidden = new HashMap<>();
    private final Deque<CandidateRelease> unexplored = new ArrayDeque<>();

    SatProblem(List<RequirementCandidates> requirements, List<CandidateRelease> installed, VisibleCatalogs catalogs) {
        this.requirements = requirements;
        this.installed = installed;
        this.fixed = new LinkedHashSet<>(installed);
        List<RequirementCandidates> active = requirements.stream()
                .filter(candidates -> candidates.failure() == null)
                .toList();
        active.forEach(candidates -> candidates.current().ifPresent(fixed::remove));
        this.providers = new DependencyProviderFinder(catalogs, installed, fixed, requirements);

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

    List<RequirementCandidates> requirements() {
        return requirements;
    }

    RequirementCandidates candidatesOf(String requirement) {
        return requirements.stream()
                .filter(candidates -> candidates.name().equals(requirement))
                .findFirst()
                .orElseThrow();
    }

    /** A requirement that has this release installed or as a candidate. */
    Optional<RequirementCandidates> ownerOf(CandidateRelease release) {
        return requirements.stream()
                .filter(candidates -> candidates.releases().contains(release))
                .findFirst();
    }

    List<CandidateRelease> installed() {
        return installed;
    }

    /** The installed releases that no requirement can replace. */
    Set<CandidateRelease> fixed() {
        return fixed;
    }

    DependencyProviderFinder providers() {
        return providers;
    }

    Set<SolverConstraint> facts() {
        return switches.keySet();
    }

    /** Its requirements, and what makes it unusable. */
    List<SolverConstraint> factsAbout(CandidateRelease release) {
        return factsAbout.getOrDefault(release, List.of());
    }

    /** Its dependencies on other releases, in the order of its properties. */
    List<SolverConstraint.Requires> needsOf(CandidateRelease release) {
        return factsAbout(release).stream()
                .filter(fact -> fact instanceof SolverConstraint.Requires requires
                        && !requires.requirement().forbids())
                .map(SolverConstraint.Requires.class::cast)
                .toList();
    }

    /** The releases that a top-level {@code not} rules out. */
    List<CandidateRelease> forbiddenBy(DependencyRequirement requirement) {
        return forbidden.getOrDefault(requirement, List.of());
    }

    int variable(CandidateRelease release) {
        return releases.computeIfAbsent(release, unused -> {
            unexplored.add(release);
            return sat.variable();
        });
    }

    int variable(SolverConstraint fact) {
        if (fact instanceof SolverConstraint.Selected selected) {
            return variable(selected.release());
        }
        if (fact instanceof SolverConstraint.Kept kept) {
            return variable(kept.release());
        }
        return switches.computeIfAbsent(fact, unused -> sat.variable());
    }

    private List<Integer> variables(Collection<CandidateRelease> some) {
        return some.stream().map(this::variable).toList();
    }

    private void encodeRequirement(RequirementCandidates candidates) {
        int requested = variable(new SolverConstraint.Requested(candidates.name()));
        sat.someOf(requested, variables(candidates.releases()));
        // Within one package the claims enforce this, but an upgrade edge may also come from another package.
        candidates
                .current()
                .filter(current -> !current.packageName().equals(candidates.packageName()))
                .ifPresent(current -> sat.atMostOneOf(requested, variables(candidates.releases())));
    }

    private void explore(CandidateRelease release) {
        if (release.is(CandidateRelease.Origin.SERVING)) {
            return;
        }
        release.disqualifiers().forEach(disqualifier -> encodeDisqualifier(release, disqualifier));
        if (release.is(CandidateRelease.Origin.CATALOG)
                && !release.disqualifiers().isEmpty()) {
            return;
        }
        for (DependencyRequirement requirement : release.requirements()) {
            try {
                if (!requirement.forbids()) {
                    int isMet = met(requirement.constraint());
                    sat.clause(-about(release, requirement), -variable(release), isMet);
                }
            } catch (InputException e) {
                encodeDisqualifier(release, CandidateRelease.Disqualifier.invalid(e));
            }
        }
    }

    private int met(BundleConstraint constraint) {
        return met.computeIfAbsent(constraint, unused -> {
            List<Integer> options = variables(providers.of(constraint).releases());
            int isMet = sat.variable();
            sat.someOf(isMet, options);
            return isMet;
        });
    }

    private void encodeDisqualifier(CandidateRelease release, CandidateRelease.Disqualifier disqualifier) {
        sat.clause(
                -about(release, new SolverConstraint.Unusable(SolverConstraint.Holder.of(release), disqualifier)),
                -variable(release));
    }

    private void encodeProhibitions(CandidateRelease release) {
        for (DependencyRequirement requirement : release.requirements()) {
            try {
                if (requirement.forbids()) {
                    List<CandidateRelease> others = forbidden.computeIfAbsent(requirement, this::failing);
                    int forbids = about(release, requirement);
                    others.stream()
                            .filter(other -> other != release)
                            .filter(other -> release.is(CandidateRelease.Origin.CATALOG)
                                    || other.is(CandidateRelease.Origin.CATALOG))
                            .forEach(other -> sat.clause(-forbids, -variable(release), -variable(other)));
                }
            } catch (InputException e) {
                encodeDisqualifier(release, CandidateRelease.Disqualifier.invalid(e));
            }
        }
    }

    private List<CandidateRelease> failing(DependencyRequirement requirement) {
        CelCostBudget budget = new CelCostBudget();
        return releases.keySet().stream()
                .filter(release -> !requirement.constraint().test(release.properties(), budget))
                .toList();
    }

    private int about(CandidateRelease release, DependencyRequirement requirement) {
        return about(release, new SolverConstraint.Requires(SolverConstraint.Holder.of(release), requirement));
    }

    private int about(CandidateRelease release, SolverConstraint fact) {
        factsAbout.computeIfAbsent(release, unused -> new ArrayList<>()).add(fact);
        return variable(fact);
    }

    private void encodeClaims() {
        Map<CandidateRelease.Claim, List<CandidateRelease>> claimants = new LinkedHashMap<>();
        for (CandidateRelease release : releases.keySet()) {
            release.claims()
                    .forEach(claim -> claimants
                            .computeIfAbsent(claim, unused -> new ArrayList<>())
                            .add(release));
        }
        claimants.forEach((claim, claimingReleases) -> {
            String first = claimingReleases.get(0).packageName();
            boolean impliedByPackage = !(claim instanceof CandidateRelease.Claim.OnPackage)
                    && claimingReleases.stream()
                            .allMatch(rival -> rival.packageName().equals(first));
            if (claimingReleases.size() > 1 && !impliedByPackage) {
                encodeClaim(claim, claimingReleases);
            }
        });
    }

    /** Existing conflicts between installed releases are ignored, because resolution cannot fix them. */
    private void encodeClaim(CandidateRelease.Claim claim, List<CandidateRelease> claimingReleases) {
        int unique = variable(new SolverConstraint.Unique(claim));
        List<CandidateRelease> offered = claimingReleases.stream()
                .filter(rival -> rival.is(CandidateRelease.Origin.CATALOG))
                .toList();
        Set<String> heldHere = claimingReleases.stream()
                .filter(rival -> rival.is(CandidateRelease.Origin.INSTALLED))
                .map(CandidateRelease::packageName)
                .collect(toSet());
        sat.atMostOneOf(unique, variables(offered));
        for (CandidateRelease present : claimingReleases) {
            if (!present.is(CandidateRelease.Origin.CATALOG)) {
                offered.stream()
                        .filter(offer ->
                                !present.is(CandidateRelease.Origin.SERVING) || !heldHere.contains(offer.packageName()))
                        .forEach(offer -> sat.clause(-unique, -variable(present), -variable(offer)));
            }
        }
    }
}
