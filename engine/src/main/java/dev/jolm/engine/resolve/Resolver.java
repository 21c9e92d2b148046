package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Selects what to install in one namespace. Deterministic and thread-safe. */
public final class Resolver {

    private final VisibleCatalogs catalogs;
    private final SatProblem problem;
    private final SatReleaseSelector releaseSelector;
    private final ResolutionFailureAnalyzer analysis;

    private Resolver(
            List<RequirementCandidates> requirements, List<CandidateRelease> installed, VisibleCatalogs catalogs) {
        this.catalogs = catalogs;
        this.problem = new SatProblem(requirements, installed, catalogs);
        this.releaseSelector = new SatReleaseSelector(problem);
        this.analysis = new ResolutionFailureAnalyzer(problem, releaseSelector, catalogs);
    }

    public static Resolution resolve(ResolutionRequest request) {
        VisibleCatalogs catalogs = new VisibleCatalogs(request);
        Map<String, RequirementCandidates.Current> current = new LinkedHashMap<>();
        request.installed().stream()
                .sorted(comparing(InstalledRelease::key))
                .forEach(operator -> current.put(
                        operator.name(),
                        new RequirementCandidates.Current(
                                operator, operator.toRelease(CandidateRelease.Origin.INSTALLED))));
        List<CandidateRelease> installed = Stream.concat(
                        current.values().stream().map(RequirementCandidates.Current::release),
                        request.target().serving().stream()
                                .sorted(comparing(InstalledRelease::key))
                                .map(operator -> operator.toRelease(CandidateRelease.Origin.SERVING)))
                .toList();
        // Rollbacks go first, so that another operator's upgrade cannot block them. Dependencies go after their
        // dependents.
        List<RequirementCandidates> requirements = request.requirements().stream()
                .map(requirement -> CandidateFinder.of(
                        requirement, current.get(requirement.installed()), catalogs, request.target()))
                .sorted(comparing((RequirementCandidates candidates) -> !candidates.needsRollback())
                        .thenComparing(candidates -> candidates.requirement().has(PackageRequirement.Option.DEPENDENCY))
                        .thenComparing(RequirementCandidates::name))
                .toList();
        return new Resolution(
                MissingDependencyPrioritizer.groups(requirements, some -> solve(some, installed, catalogs)).stream()
                        .sorted(comparing(group -> group.members().get(0).name()))
                        .toList());
    }

    private static List<Resolution.Group> solve(
            List<RequirementCandidates> given, List<CandidateRelease> installed, VisibleCatalogs catalogs) {
        List<RequirementCandidates> requirements = new ArrayList<>(given);
        Resolver attempt;
        do {
            attempt = new Resolver(List.copyOf(requirements), installed, catalogs);
        } while (attempt.withdrawUndecided(requirements));
        return attempt.groups();
    }

    /** Nothing may depend on a requirement whose result is unknown, so the rest is solved again without it. */
    private boolean withdrawUndecided(List<RequirementCandidates> requirements) {
        boolean any = false;
        for (int i = 0; i < requirements.size(); i++) {
            RequirementCandidates candidates = requirements.get(i);
            Optional<GroupResolutionOutcome.Failed> failure = analysis.undecided(candidates)
                    .or(() -> analysis.awaitingHigherPriorityCatalog(candidates))
                    .or(() -> analysis.impossibleRollback(candidates));
            if (failure.isPresent()) {
                requirements.set(i, candidates.failing(failure.get()));
                any = true;
            }
        }
        return any;
    }

    private List<Resolution.Group> groups() {
        List<Resolution.Group> groups = new ArrayList<>();
        List<RequirementCandidates> admitted = new ArrayList<>();
        for (RequirementCandidates candidates : problem.requirements()) {
            GroupResolutionOutcome.Failed failure =
                    releaseSelector.isRejected(candidates) ? analysis.failure(candidates) : candidates.failure();
            if (failure == null) {
                admitted.add(candidates);
            } else {
                groups.add(group(List.of(candidates), failure));
            }
        }
        for (SolutionSplitter.Part part : new SolutionSplitter(problem, releaseSelector, admitted).parts()) {
            groups.add(group(part.requirements(), outcome(part)));
        }
        return groups;
    }

    /** Installing takes precedence over waiting, because the upgrade in progress may itself need one of the choices. */
    private static GroupResolutionOutcome outcome(SolutionSplitter.Part part) {
        String underWay = part.requirements().stream()
                .flatMap(candidates -> Stream.ofNullable(candidates.installed()))
                .map(RequirementCandidates.Current::operator)
                .filter(operator -> !operator.progress().replacing().isEmpty())
                .map(operator -> operator.name() + " is replacing " + operator.describeReplaced() + ".")
                .distinct()
                .collect(joining(" "));
        return part.choices().isEmpty() && !underWay.isEmpty()
                ? new GroupResolutionOutcome.Waiting(underWay)
                : new GroupResolutionOutcome.Solved(part.choices());
    }

    private Resolution.Group group(List<RequirementCandidates> requirements, GroupResolutionOutcome outcome) {
        return new Resolution.Group(
                requirements.stream()
                        .map(this::member)
                        .sorted(comparing(Resolution.Member::name))
                        .toList(),
                outcome);
    }

    private Resolution.Member member(RequirementCandidates candidates) {
        return new Resolution.Member(
                candidates.requirement(),
                analysis.notes(candidates),
                DeprecationNotice.of(candidates, catalogs),
                candidates.needsRollback(),
                candidates.current().filter(releaseSelector::lacksDependency).isPresent(),
                upcoming(candidates));
    }

    private static @Nullable SelectedBundle upcoming(RequirementCandidates candidates) {
        VisibleCatalogs.Offer next = candidates.upcoming();
        if (next == null) {
            return null;
        }
        BundleConstraintIndex.Listing listing = next.listing();
        return new SelectedBundle(
                next.release().home(),
                listing.channel(),
                listing.entry(),
                listing.bundle(),
                candidates.current().orElseThrow().name(),
                List.of(candidates.name()),
                false);
    }
}
