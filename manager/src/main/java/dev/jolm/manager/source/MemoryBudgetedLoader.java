package dev.jolm.manager.source;

import dev.jolm.api.memory.MemoryAccount;
import dev.jolm.api.memory.MemoryBudget;
import dev.jolm.api.memory.MemoryBudgetException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.function.Supplier;

/**
 * Runs every load of a catalog or bundle within the memory budget and the {@link OomCrashLoopGuard}. A refusal by either
 * is a {@link MemoryBudgetException}.
 */
public final class MemoryBudgetedLoader {
    /** Loaded content, which is charged until the account is closed or evicted. */
    public record Loaded<T>(T content, MemoryAccount account) {}

    /**
     * One load.
     *
     * @param namespace the namespace of the CatalogSource
     * @param input names the input and its revision
     * @param reserve what an earlier attempt needed, or 0
     * @param onWait see {@link MemoryAccount.Listener#waiting}
     * @param onEviction see {@link MemoryAccount.Listener#evicted}
     */
    public record Request(String namespace, String input, long reserve, Runnable onWait, Runnable onEviction) {}

    private final MemoryBudget budget;
    private final OomCrashLoopGuard guard;

    public MemoryBudgetedLoader(MemoryBudget budget, Path cacheDir, Clock clock) {
        this.budget = budget;
        this.guard = new OomCrashLoopGuard(cacheDir.resolve("crashes"), budget.heapBytes(), clock);
    }

    public MemoryBudget budget() {
        return budget;
    }

    /** For content that the caller passes to {@link MemoryBudget#track}. */
    public <T> T read(String namespace, String input, Supplier<T> work) {
        Loaded<T> loaded = load(new Request(namespace, input, 0, () -> {}, () -> {}), work);
        loaded.account.close();
        return loaded.content;
    }

    public <T> Loaded<T> load(Request request, Supplier<T> work) {
        OomCrashLoopGuard.Attempt attempt = guard.begin(request.input + " for namespace " + request.namespace);
        MemoryAccount account = budget.open(request.namespace, new MemoryAccount.Listener() {
            @Override
            public void becomingLarge() {
                attempt.mark();
            }

            @Override
            public void waiting() {
                request.onWait.run();
            }

            @Override
            public void evicted() {
                request.onEviction.run();
            }
        });
        try {
            account.reserve(request.reserve);
            T content = account.run(work);
            attempt.end(true);
            return new Loaded<>(content, account);
        } catch (RuntimeException | StackOverflowError e) {
            // Not a finally block: an OutOfMemoryError ends the process, and must leave the marker behind.
            account.close();
            attempt.end(false);
            throw e;
        }
    }
}
