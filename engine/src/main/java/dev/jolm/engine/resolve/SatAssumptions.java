package dev.jolm.engine.resolve;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The facts and releases accepted so far, which always allow a complete solution. */
final class SatAssumptions {
    private final SatProblem problem;
    private final Set<SolverConstraint> facts = new LinkedHashSet<>();
    private final Set<Integer> assumptions = new LinkedHashSet<>();

    /** A solution that satisfies all of them. It answers many queries without calling the solver. */
    private BitSet witness;

    /** @param baseline facts that hold if nothing changes */
    SatAssumptions(SatProblem problem, List<SolverConstraint> baseline) {
        this.problem = problem;
        facts.addAll(baseline);
        assumptions.addAll(variables(baseline));
        List<Integer> unchanged = new ArrayList<>(assumptions);
        problem.installed().forEach(release -> unchanged.add(problem.variable(release)));
        if (!(problem.sat().solve(unchanged) instanceof SatSolver.Model model)) {
            throw new IllegalStateException("the installed releases contradict each other");
        }
        witness = model.trueVariables();
    }

    boolean contains(SolverConstraint fact) {
        return facts.contains(fact);
    }

    /** Accepts all of these or, if that leaves no solution, none. */
    boolean accept(List<SolverConstraint> more) {
        boolean possible = assume(variables(more));
        if (possible) {
            facts.addAll(more);
        }
        return possible;
    }

    boolean accept(CandidateRelease dependency) {
        return assume(List.of(problem.variable(dependency)));
    }

    /**
     * Looks for a witness that satisfies as many of these facts as it cheaply can. This decides nothing, but saves one
     * solver call per requirement in the usual case where each can have its best candidate.
     */
    void seedWitness(List<SolverConstraint> likely) {
        Set<Integer> preferred = new LinkedHashSet<>(variables(likely));
        boolean worthTrying = true;
        while (worthTrying) {
            SatSolver.Answer answer = problem.sat()
                    .solve(Stream.concat(assumptions.stream(), preferred.stream())
                            .toList());
            if (answer instanceof SatSolver.Model model) {
                witness = model.trueVariables();
            }
            worthTrying = answer instanceof SatSolver.Conflict conflict && preferred.removeAll(conflict.assumptions());
        }
    }

    boolean allow(SolverConstraint fact) {
        return allow(List.of(problem.variable(fact)));
    }

    private boolean assume(List<Integer> more) {
        boolean possible = allow(more);
        if (possible) {
            assumptions.addAll(more);
        }
        return possible;
    }

    private boolean allow(List<Integer> more) {
        if (!more.stream().allMatch(witness::get)) {
            List<Integer> all = new ArrayList<>(assumptions);
            all.addAll(more);
            if (!(problem.sat().solve(all) instanceof SatSolver.Model model)) {
                return false;
            }
            witness = model.trueVariables();
        }
        return true;
    }

    /**
     * A minimal set of accepted and extra facts that rule out a release. The choices of other requirements are included
     * only if nothing else is sufficient.
     *
     * @return empty if the solver gave up
     */
    Optional<List<SolverConstraint>> conflictFor(CandidateRelease release, List<SolverConstraint> extra) {
        List<SolverConstraint> all =
                Stream.concat(facts.stream(), extra.stream()).toList();
        List<SolverConstraint> lasting = all.stream()
                .filter(fact -> !(fact instanceof SolverConstraint.Selected))
                .toList();
        return conflict(release, lasting).or(() -> conflict(release, all)).map(found -> minimal(release, found));
    }

    boolean rulesOut(List<SolverConstraint> some, CandidateRelease release) {
        return conflict(release, some).isPresent();
    }

    private List<SolverConstraint> minimal(CandidateRelease release, List<SolverConstraint> conflict) {
        List<SolverConstraint> kept = conflict;
        for (SolverConstraint fact : conflict) {
            if (kept.contains(fact)) {
                List<SolverConstraint> without = new ArrayList<>(kept);
                without.remove(fact);
                kept = conflict(release, without).orElse(kept);
            }
        }
        return kept;
    }

    private Optional<List<SolverConstraint>> conflict(CandidateRelease release, List<SolverConstraint> some) {
        Set<Integer> all = new LinkedHashSet<>(variables(some));
        all.add(problem.variable(release));
        return problem.sat().solve(all) instanceof SatSolver.Conflict conflict
                ? Optional.of(some.stream()
                        .filter(fact -> conflict.assumptions().contains(problem.variable(fact)))
                        .toList())
                : Optional.empty();
    }

    private List<Integer> variables(List<SolverConstraint> some) {
        return some.stream().map(problem::variable).toList();
    }
}
