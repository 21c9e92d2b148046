package dev.jolm.kube.write;

import dev.jolm.kube.ApiException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs writes that do not depend on each other, so that a contested object does not hold up the rest. Its exception is
 * thrown at the end, which has the reconcile retried. Any other failure is thrown at once.
 */
public final class IndependentWriteRunner {
    private IndependentWriteRunner() {}

    public static void run(Runnable... writes) {
        forEach(List.of(writes), Runnable::run);
    }

    public static <T> void forEach(List<T> items, Consumer<? super T> write) {
        ApiException contested = null;
        for (T item : items) {
            try {
                write.accept(item);
            } catch (ApiException e) {
                if (!e.isContested()) {
                    throw e;
                }
                contested = contested == null ? e : contested;
            }
        }
        if (contested != null) {
            throw contested;
        }
    }
}
