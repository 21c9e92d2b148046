package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.jolm.engine.resolve.constraint.BundleConstraint;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Solves a problem in three steps. First, requirements are admitted one by one, installed ones first, so that an
 * unsatisfiable one fails alone. Then each takes its best candidate that still allows a solution. Finally, dependencies
 * are selected in the same way, breadth-first.
 */
final class SatReleaseSelector {
    private static final int MAX_OBJECTIONS = 4;

    private final SatProblem problem;
    private final SatAssumptions accepted;
    private final Map<String, List<Objection>> objections = new HashMap<>();
    private final Map<String, CandidateRelease> picks = new LinkedHashMap<>();
    private final Set<String> rejected = new HashSet<>();
    private final Set<CandidateRelease> chosen = new HashSet<>();
    private final Map<CandidateRelease, List<CandidateRelease>> dependencies = new LinkedHashMap<>();

    /**
     * Why a candidate was not selected.
     *
     * @param facts empty if the solver gave up
     */
    record Objection(CandidateRelease release, List<SolverConstraint> facts) {}

    SatReleaseSelector(SatProblem problem) {
        this.problem = problem;
        this.accepted = new SatAssumptions(problem, baselineFacts());
        List<RequirementCandidates> active = problem.requirements().stream()
                .filter(candidates -> candidates.failure() == null)
                .toList();
        accepted.seedWitness(
                active.stream().flatMap(SatReleaseSelector::bestCase).toList());
        active.stream()
                .sorted(comparing((RequirementCandidates candidates) -> candidates.installed() == null)
                        .thenComparing(
                                candidates -> candidates.requirement().owner().created()))
                .forEach(this::admit);
        chosen.addAll(problem.fixed());
        active.forEach(this::pick);
        List<CandidateRelease> wanted = picks.entrySet().stream()
                .filter(pick -> !rejected.contains(pick.getKey()))
                .map(Map.Entry::getValue)
                .toList();
        meetRequirements(wanted, true);
        meetRequirements(problem.installed().stream().filter(chosen::contains).toList(), false);
    }

    boolean isRejected(RequirementCandidates candidates) {
        return rejected.contains(candidates.name());
    }

    /** The release selected for an admitted requirement. */
    CandidateRelease pickOf(RequirementCandidates candidates) {
        return requireNonNull(picks.get(candidates.name()));
    }

    /** Why its best candidates were not selected: a few objections with different causes. */
    List<Objection> objectionsOf(RequirementCandidates candidates) {
        return objections.getOrDefault(candidates.name(), List.of());
    }

    /** Every release in the solution, with the releases that satisfy its dependencies. */
    Map<CandidateRelease, List<CandidateRelease>> dependencies() {
        return dependencies;
    }

    boolean lacksDependency(CandidateRelease installed) {
        return violatedFacts(installed).stream().anyMatch(SolverConstraint.Requires.class::isInstance);
    }

    private static Stream<SolverConstraint> bestCase(RequirementCandidates candidates) {
        return Stream.of(
                new SolverConstraint.Requested(candidates.name()),
                new SolverConstraint.Selected(
                        candidates.name(), candidates.releases().get(0)));
    }

    private List<SolverConstraint> baselineFacts() {
        Set<SolverConstraint> facts = new LinkedHashSet<>(problem.facts());
        problem.installed().forEach(release -> violatedFacts(release).forEach(facts::remove));
        problem.requirements().stream()
                .filter(candidates -> candidates.installed() == null)
                .forEach(candidates -> facts.remove(new SolverConstraint.Requested(candidates.name())));
        problem.fixed().forEach(release -> facts.add(new SolverConstraint.Kept(release)));
        return List.copyOf(facts);
    }

    /** The facts about an installed release that are currently violated. */
    private List<SolverConstraint> violatedFacts(CandidateRelease installed) {
        Stream<SolverConstraint> unusable =
                problem.factsAbout(installed).stream().filter(SolverConstraint.Unusable.class::isInstance);
        Stream<SolverConstraint.Requires> unmet = problem.needsOf(installed).stream()
                .filter(need -> problem.providers().of(need.requirement().constraint()).releases().stream()
                        .allMatch(provider -> provider.is(CandidateRelease.Origin.CATALOG)));
        return Stream.concat(unusable, unmet).toList();
    }

    private void admit(RequirementCandidates candidates) {
        List<SolverConstraint> asked = candidates
                .current()
                .map(this::violatedFacts)
                .orElseGet(() -> List.of(new SolverConstraint.Requested(candidates.name())));
        if (!accepted.accept(asked)) {
            rejected.add(candidates.name());
            List<CandidateRelease> releases = new ArrayList<>(candidates.releases());
            if (candidates.installed() != null) {
                // Report problems with the installed release first.
                Collections.rotate(releases, 1);
            }
            recordObjections(candidates, releases, candidates.installed() == null ? List.of() : asked);
        }
    }

    private void pick(RequirementCandidates candidates) {
        List<CandidateRelease> releases =
                isRejected(candidates) ? candidates.current().stream().toList() : candidates.releases();
        for (int i = 0; i < releases.size(); i++) {
            CandidateRelease candidate = releases.get(i);
            SolverConstraint selected = new SolverConstraint.Selected(candidates.name(), candidate);
            if (accepted.allow(selected)) {
                if (i > 0) {
                    recordObjections(candidates, releases.subList(0, i), List.of());
                }
                accepted.accept(List.of(selected));
                picks.put(candidates.name(), candidate);
                chosen.add(candidate);
                return;
            }
        }
    }

    private void recordObjections(
            RequirementCandidates candidates, List<CandidateRelease> releases, List<SolverConstraint> extra) {
        List<Objection> found = new ArrayList<>();
        for (CandidateRelease candidate : releases) {
            if (found.size() < MAX_OBJECTIONS
                    && found.stream().noneMatch(known -> accepted.rulesOut(known.facts(), candidate))) {
                List<SolverConstraint> direct = directObjections(candidate);
                found.add(new Objection(
                        candidate,
                        direct.isEmpty()
                                ? accepted.conflictFor(candidate, extra).orElse(List.of())
                                : direct));
            }
        }
        objections.put(candidates.name(), found);
    }

    /** Every problem with the release itself, so that all can be fixed at once. */
    private List<SolverConstraint> directObjections(CandidateRelease release) {
        Stream<SolverConstraint> unusable =
                problem.factsAbout(release).stream().filter(SolverConstraint.Unusable.class::isInstance);
        Stream<SolverConstraint.Requires> unsatisfiable = problem.needsOf(release).stream()
                .filter(need -> problem.providers()
                        .of(need.requirement().constraint())
                        .releases()
                        .isEmpty());
        return Stream.concat(unusable, unsatisfiable).toList();
    }

    /**
     * @param repair whether to install missing dependencies of installed releases. An operator that no requirement
     *     depends on keeps its dependencies, but nothing is installed just for it.
     */
    private void meetRequirements(List<CandidateRelease> roots, boolean repair) {
        Deque<CandidateRelease> queue = new ArrayDeque<>(roots);
        while (!queue.isEmpty()) {
            CandidateRelease release = queue.remove();
            if (dependencies.containsKey(release)) {
                continue;
            }
            List<CandidateRelease> providers = new ArrayList<>();
            for (SolverConstraint.Requires need : problem.needsOf(release)) {
                if (repair || accepted.contains(need)) {
                    provider(release, need.requirement().constraint()).ifPresent(providers::add);
                }
            }
            dependencies.put(release, providers);
            queue.addAll(providers);
        }
    }

    private Optional<CandidateRelease> provider(CandidateRelease requirer, BundleConstraint constraint) {
        List<CandidateRelease> options = problem.providers().preferredBy(requirer, constraint);
        Optional<CandidateRelease> present =
                options.stream().filter(chosen::contains).findFirst();
        if (present.isPresent()) {
            return present;
        }
        for (CandidateRelease option : options) {
            if (accepted.accept(option)) {
                chosen.add(option);
                return Optional.of(option);
            }
        }
        return Optional.empty();
    }
}
