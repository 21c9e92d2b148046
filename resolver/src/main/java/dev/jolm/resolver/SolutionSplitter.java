package dev.jolm.resolver;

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

/** Splits a solution into parts that can be installed apart from one another, and orders each. */
final class SolutionSplitter {
    private final SatProblem problem;
    private final Selection selection;
    private final List<Candidates> admitted;
    private final MutableGraph<Release> ties =
            GraphBuilder.undirected().allowsSelfLoops(true).build();
    private final Map<Release, List<Release>> prerequisites = new HashMap<>();

    record Part(List<Candidates> requirements, List<Choice> choices) {}

    SolutionSplitter(SatProblem problem, Selection selection, List<Candidates> admitted) {
        this.problem = problem;
        this.selection = selection;
        this.admitted = admitted;
        selection.dependencies().forEach((release, providers) -> {
            ties.addNode(release);
            providers.forEach(provider -> putAfter(release, provider));
        });
        problem.installed().forEach(this::tieToInstalledProviders);
        for (Candidates candidates : admitted) {
            Release pick = selection.pickOf(candidates);
            candidates.current().filter(current -> current != pick).ifPresent(current -> tieUpgrade(current, pick));
        }
    }

    /** An operator that serves from elsewhere is never changed, so it does not tie those that use it. */
    private void putAfter(Release release, Release prerequisite) {
        if (!prerequisite.is(Release.Origin.SERVING)) {
            ties.putEdge(release, prerequisite);
            prerequisites.computeIfAbsent(release, unused -> new ArrayList<>()).add(prerequisite);
        }
    }

    private void tieToInstalledProviders(Release installed) {
        problem.needsOf(installed).stream()
                .flatMap(need -> problem.providers().of(need.requirement().constraint()).releases().stream())
                .filter(provider -> provider.is(Release.Origin.INSTALLED))
                .forEach(provider -> ties.putEdge(installed, provider));
    }

    /** Whatever could not run beside the old release depends on its upgrade. */
    private void tieUpgrade(Release old, Release successor) {
        ties.putEdge(old, successor);
        Set<Release.Claim> claims = new HashSet<>(old.claims());
        for (Release other : selection.dependencies().keySet()) {
            if (other != successor
                    && other.is(Release.Origin.CATALOG)
                    && (other.claims().stream().anyMatch(claims::contains)
                            || forbids(old, other)
                            || forbids(other, old))) {
                putAfter(other, successor);
            }
        }
    }

    private boolean forbids(Release release, Release other) {
        return release.requirements().stream()
                .anyMatch(requirement -> problem.forbiddenBy(requirement).contains(other));
    }

    List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        Set<Release> placed = new HashSet<>();
        for (Candidates candidates : admitted) {
            if (!placed.contains(selection.pickOf(candidates))) {
                Set<Release> tied = Graphs.reachableNodes(ties, selection.pickOf(candidates));
                placed.addAll(tied);
                parts.add(part(tied));
            }
        }
        return parts;
    }

    private Part part(Set<Release> tied) {
        List<Candidates> members = admitted.stream()
                .filter(candidates -> tied.contains(selection.pickOf(candidates)))
                .toList();
        List<Release> roots = selection.dependencies().keySet().stream()
                .filter(tied::contains)
                .toList();
        List<Choice> choices = new ArrayList<>();
        for (Release release : Traverser.<Release>forGraph(node -> prerequisites.getOrDefault(node, List.of()))
                .depthFirstPostOrder(roots)) {
            if (release.is(Release.Origin.CATALOG)) {
                choices.add(choice(release, members));
            }
        }
        return new Part(members, List.copyOf(choices));
    }

    private Choice choice(Release release, List<Candidates> members) {
        List<Candidates> takers = members.stream()
                .filter(candidates -> selection.pickOf(candidates) == release)
                .toList();
        CatalogIndex.Listing listing = takers.stream()
                .flatMap(candidates -> candidates.offers().stream())
                .filter(offer -> offer.release() == release)
                .findFirst()
                .orElseGet(() -> problem.providers().offerOf(release))
                .listing();
        String replaces = takers.stream()
                .flatMap(candidates -> candidates.current().stream())
                .map(Release::name)
                .findFirst()
                .orElse(listing.entry().replaces());
        return new Choice(
                release.home(),
                listing.channel(),
                listing.entry(),
                listing.bundle(),
                replaces,
                takers.stream().map(Candidates::name).toList(),
                takers.stream().anyMatch(Candidates::goesBack));
    }
}
