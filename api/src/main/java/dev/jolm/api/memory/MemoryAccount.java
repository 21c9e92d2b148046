package dev.jolm.api.memory;

import dev.jolm.api.InterruptChecks;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The memory for reading one input, and for what stays loaded from it until the account is closed. The static methods
 * charge the account of the current thread, and do nothing if it has none.
 */
public final class MemoryAccount implements AutoCloseable {
    private static final ThreadLocal<@Nullable MemoryAccount> CURRENT = new ThreadLocal<>();
    private static final long STEP = 64 << 10;
    private static final long LARGE = 4 << 20;
    private static final long LONG_WAIT_MILLIS = 1000;

    /** Its methods may be called from any thread, and must not wait. */
    public interface Listener {
        /** Called once, before the work uses more than a few megabytes. */
        default void becomingLarge() {}

        /** The work has waited for its turn for a while. */
        default void waiting() {}

        /** Another namespace has taken the memory after the work ended. The content must be dropped at once. */
        default void evicted() {}
    }

    interface TimedWait {
        boolean succeeds(long millis) throws InterruptedException;
    }

    final MemoryBudget budget;
    final String namespace;
    private final Listener listener;
    private final LoadedContentMemoryPool.Claim claim;
    private final AtomicLong retained = new AtomicLong();
    private final AtomicLong borrowed = new AtomicLong();
    private final AtomicLong buffer = new AtomicLong();
    private final Object growth = new Object();
    private volatile long granted;
    private final AtomicBoolean large = new AtomicBoolean();
    private volatile @Nullable MemoryBudgetException refusal;
    // Guarded by this.
    private @Nullable Thread runner;
    private boolean interruptedRunner;

    MemoryAccount(MemoryBudget budget, String namespace, Listener listener) {
        this.budget = budget;
        this.namespace = namespace;
        this.listener = listener;
        this.claim = new LoadedContentMemoryPool.Claim(namespace, this::evict);
    }

    /** Charges memory that stays in use after the work ends. */
    public static void retain(long bytes) {
        MemoryAccount account = CURRENT.get();
        if (account != null) {
            account.retained.addAndGet(bytes);
            account.cover(false);
        }
    }

    /** Charges memory until the work ends. Unlike a {@link ParseMemoryScope}, it may be held across network calls. */
    public static void borrow(long bytes) {
        MemoryAccount account = CURRENT.get();
        if (account != null) {
            account.borrowed.addAndGet(bytes);
            account.cover(true);
        }
    }

    /** Like {@link #borrow(long)}, for a size that takes time to compute. */
    public static void borrow(LongSupplier bytes) {
        if (CURRENT.get() != null) {
            borrow(bytes.getAsLong());
        }
    }

    /** Borrows for one message of many that are in memory one at a time, so only the largest counts. */
    public static void borrowBuffer(long bytes) {
        MemoryAccount account = CURRENT.get();
        if (account != null) {
            borrow(Math.max(bytes - account.buffer.getAndAccumulate(bytes, Math::max), 0));
        }
    }

    /** Like {@link InputStream#readNBytes(int)}, and borrows for the bytes as they arrive. */
    public static byte[] readUpTo(InputStream in, int limit) throws IOException {
        var content = new ByteArrayOutputStream();
        byte[] chunk;
        do {
            chunk = in.readNBytes((int) Math.min(STEP, limit - content.size()));
            // The growing buffer and the result.
            borrow(3L * chunk.length);
            content.write(chunk);
        } while (chunk.length > 0);
        return content.toByteArray();
    }

    /** How many threads may parse files for the current account. */
    public static int parserThreads() {
        MemoryAccount account = CURRENT.get();
        return account == null ? Integer.MAX_VALUE : account.budget.parserThreads(account.namespace);
    }

    /** Wraps the parsing of a file, so that any thread can run it for the current account, in its namespace's turn. */
    public static <T> Supplier<T> parserTask(Supplier<T> work) {
        MemoryAccount account = CURRENT.get();
        return account == null ? work : () -> account.asCurrent(() -> account.inTurn(work));
    }

    static @Nullable MemoryAccount current() {
        return CURRENT.get();
    }

    /**
     * Claims memory in advance, so that an input that was refused is not parsed again in vain.
     *
     * @throws MemoryBudgetException if there is no room
     */
    public void reserve(long bytes) {
        grow(bytes, false);
    }

    /**
     * Runs the work once. Accounts do not nest.
     *
     * @throws MemoryBudgetException if any charge was refused, even if the work caught or wrapped that
     * @throws CancellationException if the thread is interrupted
     */
    public <T> T run(Supplier<T> work) {
        if (CURRENT.get() != null) {
            throw new IllegalStateException("this thread already has a memory account");
        }
        setRunner(Thread.currentThread());
        try {
            throwIfRefused();
            T result = asCurrent(work);
            throwIfRefused();
            if (granted > 0) {
                resize(retained.get(), false);
            }
            return result;
        } catch (RuntimeException e) {
            throwIfRefused();
            throw e;
        } finally {
            setRunner(null);
        }
    }

    /** Why the account has lost its memory, if it has. */
    public Optional<MemoryBudgetException> refusal() {
        return Optional.ofNullable(refusal);
    }

    @Override
    public void close() {
        budget.content.release(claim);
    }

    void growParse(ParseMemoryPool.Claim parse, long total) {
        beforeUsing(total);
        try {
            await(millis -> budget.parsing.grow(parse, total, millis));
        } catch (MemoryBudgetException e) {
            throw refuse(e);
        }
    }

    private void cover(boolean temporary) {
        long total = retained.get() + borrowed.get();
        beforeUsing(total);
        if (total > granted) {
            grow(total + STEP, temporary);
        }
    }

    private void grow(long total, boolean temporary) {
        synchronized (growth) {
            if (total > granted) {
                resize(total, temporary);
            }
        }
    }

    private void resize(long total, boolean temporary) {
        try {
            budget.content.resize(claim, total, temporary);
            granted = total;
        } catch (MemoryBudgetException e) {
            throw refuse(e);
        }
    }

    private void beforeUsing(long total) {
        throwIfRefused();
        if (total > LARGE && !large.getAndSet(true)) {
            listener.becomingLarge();
        }
    }

    private <T> T inTurn(Supplier<T> work) {
        try {
            await(millis -> budget.threads.enter(namespace, budget.parserThreads(namespace), millis));
            return work.get();
        } finally {
            budget.threads.leave(namespace);
        }
    }

    private void await(TimedWait wait) {
        try {
            InterruptChecks.check();
            while (!wait.succeeds(LONG_WAIT_MILLIS)) {
                listener.waiting();
            }
        } catch (InterruptedException e) {
            throw InterruptChecks.cancellation(e);
        }
    }

    private <T> T asCurrent(Supplier<T> work) {
        MemoryAccount before = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.get();
        } finally {
            CURRENT.set(before);
        }
    }

    /** Work in progress may be waiting for a slow server, so it is interrupted to free its memory. */
    private void evict() {
        synchronized (this) {
            refusal = MemoryBudgetException.evicted(namespace, granted);
            if (runner != null) {
                interruptedRunner = true;
                runner.interrupt();
                return;
            }
        }
        listener.evicted();
    }

    private synchronized void setRunner(@Nullable Thread thread) {
        runner = thread;
        if (interruptedRunner) {
            interruptedRunner = false;
            Thread.interrupted();
        }
    }

    private synchronized MemoryBudgetException refuse(MemoryBudgetException cause) {
        if (refusal == null) {
            refusal = cause;
        }
        return cause;
    }

    private void throwIfRefused() {
        MemoryBudgetException refused = refusal;
        if (refused != null) {
            throw refused;
        }
    }
}
