package dev.jolm.catalog.source;

import dev.jolm.api.InputException;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.fbc.CatalogFragment;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Collects problems that affect at most one bundle or channel. Thread-safe. */
final class CatalogProblemCollector implements Consumer<CatalogProblem> {
    private final Queue<CatalogProblem> problems = new ConcurrentLinkedQueue<>();

    @Override
    public void accept(CatalogProblem problem) {
        problems.add(problem);
    }

    /** Runs {@code work}. On invalid input, reports the problem and returns empty. */
    <T> Optional<T> attempt(SourceLocation location, String packageName, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (InputException e) {
            accept(CatalogProblem.error(location, packageName, e));
            return Optional.empty();
        }
    }

    List<CatalogFragment> parts() {
        return problems.stream()
                .<CatalogFragment>map(problem -> new CatalogFragment.Reported(problem, false))
                .toList();
    }
}
