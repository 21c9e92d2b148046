package dev.jolm.engine.resolve;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Splits a solution into parts that can be installed independently, and orders each part. */
final class SolutionSplitter {
    private final SatProblem problem;
    private final SatReleaseSelector releaseSelector;
    private final List<RequirementCandidates> admitted;
    private final MutableGraph<CandidateRelease> ties =
            GraphBuilder.undirected().allowsSelfLoops(true).build();
    private final Map<CandidateRelease, List<CandidateRelease>> prerequisites = new HashMap<>();

    record Part(List<RequirementCandidates> requirements, List<SelectedBundle> choices) {}

    SolutionSplitter(SatProblem problem, SatReleaseSelector releaseSelector, List<RequirementCandidates> admitted) {
        this.problem = problem;
        this.releaseSelector = releaseSelector;
        this.admitted = admitted;
        releaseSelector.dependencies().forEach((release, providers) -> {
            ties.addNode(release);
            providers.forEach(provider -> putAfter(release, provider));
        });
        problem.installed().forEach(this::tieToInstalledProviders);
        for (RequirementCandidates candidates : admitted) {
            CandidateRelease pick = releaseSelector.pickOf(candidates);
            candidates.current().filter(current -> current != pick).ifPresent(current -> tieUpgrade(current, pick));
        }
    }

    /** An operator in another namespace is never changed, so it does not link the releases that depend on it. */
    private void putAfter(CandidateRelease release, CandidateRelease prerequisite) {
        if (!prerequisite.is(CandidateRelease.Origin.SERVING)) {
            ties.putEdge(release, prerequisite);
            prerequisites.computeIfAbsent(release, unused -> new ArrayList<>()).add(prerequisite);
        }
    }

    private void tieToInstalledProviders(CandidateRelease installed) {
        problem.needsOf(installed).stream()
                .flatMap(need -> problem.providers().of(need.requirement().constraint()).releases().stream())
                .filter(provider -> provider.is(CandidateRelease.Origin.INSTALLED))
                .forEach(provider -> ties.putEdge(installed, provider));
    }

    /** Anything that conflicts with the old release depends on its upgrade. */
    private void tieUpgrade(CandidateRelease old, CandidateRelease successor) {
        ties.putEdge(old, successor);
        Set<CandidateRelease.Claim> claims = new HashSet<>(old.claims());
        for (CandidateRelease other : releaseSelector.dependencies().keySet()) {
            if (other != successor
                    && other.is(CandidateRelease.Origin.CATALOG)
                    && (other.claims().stream().anyMatch(claims::contains)
                            || forbids(old, other)
                            || forbids(other, old))) {
                putAfter(other, successor);
            }
        }
    }

    private boolean forbids(CandidateRelease release, CandidateRelease other) {
        return release.requirements().stream()
                .anyMatch(requirement -> problem.forbiddenBy(requirement).contains(other));
    }

    List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        Set<CandidateRelease> placed = new HashSet<>();
        for (RequirementCandidates candidates : admitted) {
            if (!placed.contains(releaseSelector.pickOf(candidates))) {
                Set<CandidateRelease> tied = Graphs.reachableNodes(ties, releaseSelector.pickOf(candidates));
                placed.addAll(tied);
                parts.add(part(tied));
            }
        }
        return parts;
    }

    private Part part(Set<CandidateRelease> tied) {
        List<RequirementCandidates> members = admitted.stream()
                .filter(candidates -> tied.contains(releaseSelector.pickOf(candidates)))
                .toList();
        List<CandidateRelease> roots = releaseSelector.dependencies().keySet().stream()
                .filter(tied::contains)
                .toList();
        List<SelectedBundle> choices = new ArrayList<>();
        for (CandidateRelease release : Traverser.<CandidateRelease>forGraph(
                        node -> prerequisites.getOrDefault(node, List.of()))
                .depthFirstPostOrder(roots)) {
            if (release.is(CandidateRelease.Origin.CATALOG)) {
                choices.add(choice(release, members));
            }
        }
        return new Part(members, List.copyOf(choices));
    }

    private SelectedBundle choice(CandidateRelease release, List<RequirementCandidates> members) {
        List<RequirementCandidates> selectedBy = members.stream()
                .filter(candidates -> releaseSelector.pickOf(candidates) == release)
                .toList();
        BundleConstraintIndex.Listing listing = selectedBy.stream()
                .flatMap(candidates -> candidates.offers().stream())
                .filter(offer -> offer.release() == release)
                .findFirst()
                .orElseGet(() -> problem.providers().offerOf(release))
                .listing();
        String replaces = selectedBy.stream()
                .flatMap(candidates -> candidates.current().stream())
                .map(CandidateRelease::name)
                .findFirst()
                .orElse(listing.entry().replaces());
        return new SelectedBundle(
                release.home(),
                listing.channel(),
                listing.entry(),
                listing.bundle(),
                replaces,
                selectedBy.stream().map(RequirementCandidates::name).toList(),
                selectedBy.stream().anyMatch(RequirementCandidates::needsRollback));
    }
}
