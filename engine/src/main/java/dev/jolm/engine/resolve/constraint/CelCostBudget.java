package dev.jolm.engine.resolve.constraint;

import dev.cel.common.values.CelByteString;
import dev.jolm.api.InputException;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Limits the cost of evaluating one constraint. It counts evaluation steps and result sizes instead of time, so that
 * results are deterministic.
 */
public final class CelCostBudget {
    private static final long AT_FIRST = 1_000_000;
    private static final long PER_RELEASE = 2_000;
    private static final int ITEMS_PER_STEP = 64;

    private long steps = AT_FIRST;
    private boolean spent;

    void startRelease() {
        steps += PER_RELEASE;
    }

    void charge(@Nullable Object result) {
        int size = 0;
        if (result instanceof CharSequence text) {
            size = text.length();
        } else if (result instanceof Collection<?> items) {
            size = items.size();
        } else if (result instanceof CelByteString bytes) {
            size = bytes.size();
        }
        steps -= 1 + size / ITEMS_PER_STEP;
        spent |= steps < 0;
        check();
    }

    void check() {
        if (spent) {
            throw new InputException("a CEL rule is too expensive to evaluate", "simplify it");
        }
    }
}
