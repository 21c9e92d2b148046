package dev.jolm.resolver;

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
    private final Set<Fact> facts = new LinkedHashSet<>();
    private final Set<Integer> assumptions = new LinkedHashSet<>();

    /** A solution for all of them. It answers many questions with no call to the solver. */
    private BitSet witness;

    /** @param harmless facts that hold if everything stays as it is */
    SatAssumptions(SatProblem problem, List<Fact> harmless) {
        this.problem = problem;
        facts.addAll(harmless);
        assumptions.addAll(variables(harmless));
        List<Integer> unchanged = new ArrayList<>(assumptions);
        problem.installed().forEach(release -> unchanged.add(problem.variable(release)));
        if (!(problem.sat().solve(unchanged) instanceof SatSolver.Model model)) {
            throw new IllegalStateException("what is installed contradicts itself");
        }
        witness = model.trueVariables();
    }

    boolean contains(Fact fact) {
        return facts.contains(fact);
    }

    /** Accepts all of these or, if that leaves no solution, none. */
    boolean accept(List<Fact> more) {
        boolean possible = assume(variables(more));
        if (possible) {
            facts.addAll(more);
        }
        return possible;
    }

    boolean accept(Release dependency) {
        return assume(List.of(problem.variable(dependency)));
    }

    /**
     * Looks for a witness that has as many of these as is easy. It decides nothing; but where all requirements can have
     * what they want, which is usual, it saves a call to the solver for each of them.
     */
    void hopeFor(List<Fact> likely) {
        Set<Integer> hopes = new LinkedHashSet<>(variables(likely));
        boolean worthTrying = true;
        while (worthTrying) {
            SatSolver.Answer answer = problem.sat()
                    .solve(Stream.concat(assumptions.stream(), hopes.stream()).toList());
            if (answer instanceof SatSolver.Model model) {
                witness = model.trueVariables();
            }
            worthTrying = answer instanceof SatSolver.Conflict conflict && hopes.removeAll(conflict.assumptions());
        }
    }

    boolean allow(Fact fact) {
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
     * Facts, among those accepted and the extra ones, that together rule a release out, none of them in excess. The
     * choices of other requirements are blamed only if nothing else is enough.
     *
     * @return empty if the solver gave up
     */
    Optional<List<Fact>> against(Release release, List<Fact> extra) {
        List<Fact> all = Stream.concat(facts.stream(), extra.stream()).toList();
        List<Fact> lasting =
                all.stream().filter(fact -> !(fact instanceof Fact.Takes)).toList();
        return conflict(release, lasting).or(() -> conflict(release, all)).map(found -> minimal(release, found));
    }

    boolean rulesOut(List<Fact> some, Release release) {
        return conflict(release, some).isPresent();
    }

    private List<Fact> minimal(Release release, List<Fact> conflict) {
        List<Fact> kept = conflict;
        for (Fact fact : conflict) {
            if (kept.contains(fact)) {
                List<Fact> without = new ArrayList<>(kept);
                without.remove(fact);
                kept = conflict(release, without).orElse(kept);
            }
        }
        return kept;
    }

    private Optional<List<Fact>> conflict(Release release, List<Fact> some) {
        Set<Integer> all = new LinkedHashSet<>(variables(some));
        all.add(problem.variable(release));
        return problem.sat().solve(all) instanceof SatSolver.Conflict conflict
                ? Optional.of(some.stream()
                        .filter(fact -> conflict.assumptions().contains(problem.variable(fact)))
                        .toList())
                : Optional.empty();
    }

    private List<Integer> variables(List<Fact> some) {
        return some.stream().map(problem::variable).toList();
    }
}
