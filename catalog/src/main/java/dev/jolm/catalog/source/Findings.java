package dev.jolm.catalog.source;

import dev.jolm.catalog.Problem;
import dev.jolm.catalog.fbc.Part;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Collects problems that affect at most one bundle or channel. Thread-safe. */
final class Findings implements Consumer<Problem> {
    private final Queue<Problem> problems = new ConcurrentLinkedQueue<>();

    @Override
    public void accept(Problem problem) {
        problems.add(problem);
    }

    /** Runs {@code work}. On invalid input, reports the problem and returns empty. */
    <T> Optional<T> attempt(Location location, String packageName, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (InputException e) {
            accept(Problem.error(location, packageName, e));
            return Optional.empty();
        }
    }

    List<Part> parts() {
        return problems.stream()
                .<Part>map(problem -> new Part.Reported(problem, false))
                .toList();
    }
}
