package dev.jolm.engine.resolve;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.logicng.collections.LNGBooleanVector;
import org.logicng.collections.LNGIntVector;
import org.logicng.datastructures.Tristate;
import org.logicng.handlers.SATHandler;
import org.logicng.solvers.sat.MiniSat2Solver;
import org.logicng.solvers.sat.MiniSatConfig;
import org.logicng.solvers.sat.MiniSatStyleSolver;

/**
 * An incremental SAT solver. Variables count from 1, and a negative number is a negated variable. Its effort is limited
 * by conflict count instead of time, so that results are deterministic.
 */
final class SatSolver {
    private static final int CONFLICTS_PER_CALL = 4_000;
    private static final int CONFLICTS_IN_ALL = 12_000;

    /** Lets easy queries succeed after hard ones have used up the total limit. */
    private static final int CONFLICTS_ALWAYS_ALLOWED = 50;

    /**
     * LogicNG's "incremental" option is for saving states. It keeps every learned clause, which slows down hard
     * searches.
     */
    private final MiniSat2Solver solver =
            new MiniSat2Solver(MiniSatConfig.builder().incremental(false).build());

    private int conflicts;

    sealed interface Answer {}

    record Model(BitSet trueVariables) implements Answer {}

    /** @param assumptions a subset that cannot all be true */
    record Conflict(Set<Integer> assumptions) implements Answer {}

    record GaveUp() implements Answer {}

    int variable() {
        return solver.newVar(true, true) + 1;
    }

    void clause(int... literals) {
        LNGIntVector clause = new LNGIntVector(literals.length);
        for (int literal : literals) {
            clause.push(encode(literal));
        }
        solver.addClause(clause, null);
    }

    /** If the condition holds, so does one of the options. */
    void someOf(int condition, List<Integer> options) {
        clause(IntStream.concat(IntStream.of(-condition), options.stream().mapToInt(Integer::intValue))
                .toArray());
    }

    /** If the condition holds, at most one option does. This is the sequential encoding, which is linear in size. */
    void atMostOneOf(int condition, List<Integer> options) {
        int earlier = 0;
        for (int option : options) {
            int soFar = variable();
            clause(-option, soFar);
            if (earlier != 0) {
                clause(-earlier, soFar);
                clause(-condition, -earlier, -option);
            }
            earlier = soFar;
        }
    }

    /** @param assumptions variables that must be true */
    Answer solve(Collection<Integer> assumptions) {
        LNGIntVector literals = new LNGIntVector(assumptions.size() + 1);
        assumptions.forEach(variable -> literals.push(encode(variable)));
        int limit = Math.max(
                conflicts + CONFLICTS_ALWAYS_ALLOWED, Math.min(conflicts + CONFLICTS_PER_CALL, CONFLICTS_IN_ALL));
        Tristate verdict = solver.solve(
                new SATHandler() {
                    @Override
                    public boolean detectedConflict() {
                        return ++conflicts < limit;
                    }
                },
                literals);
        return switch (verdict) {
            case TRUE -> model();
            case FALSE -> conflict();
            case UNDEF -> new GaveUp();
        };
    }

    private Model model() {
        LNGBooleanVector values = solver.model();
        BitSet model = new BitSet();
        for (int i = 0; i < values.size(); i++) {
            model.set(i + 1, values.get(i));
        }
        return new Model(model);
    }

    private Conflict conflict() {
        Set<Integer> variables = new HashSet<>();
        for (int literal : solver.conflict().toArray()) {
            variables.add(MiniSatStyleSolver.var(literal) + 1);
        }
        return new Conflict(variables);
    }

    private static int encode(int literal) {
        return MiniSatStyleSolver.mkLit(Math.abs(literal) - 1, literal < 0);
    }
}
