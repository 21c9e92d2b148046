package dev.jolm.api.memory;

/**
 * The memory budget has no room for an input. It is not an {@code InputException}, because readers skip invalid parts
 * of an input and continue.
 */
public final class MemoryBudgetException extends RuntimeException {
    public static final String RAISE_LIMIT = "raise the manager's memory limit (jolm setup --memory)";
    private static final long serialVersionUID = 1L;

    private final long needed;

    private MemoryBudgetException(String message, long needed) {
        super(message);
        this.needed = needed;
    }

    static MemoryBudgetException tooLargeToParse(long limit) {
        return new MemoryBudgetException(
                "parsing it needs more than the " + (limit >> 20) + " MiB of memory that the manager allows for one"
                        + " document or bundle; reduce its size, or " + RAISE_LIMIT,
                Long.MAX_VALUE);
    }

    static MemoryBudgetException noRoom(String namespace, long needed) {
        return shortage("it needs", namespace, needed);
    }

    static MemoryBudgetException evicted(String namespace, long needed) {
        return shortage("it was evicted to make room for another namespace, and needs", namespace, needed);
    }

    private static MemoryBudgetException shortage(String start, String namespace, long needed) {
        return new MemoryBudgetException(
                start + " at least " + Math.max(needed >> 20, 1) + " MiB, which does not fit in namespace " + namespace
                        + "'s share of the manager's memory for catalogs and bundles. It loads when there is room;"
                        + " remove or shrink catalogs, or " + RAISE_LIMIT,
                needed);
    }

    public static MemoryBudgetException crashed(int times) {
        return new MemoryBudgetException(
                "the manager was killed or ran out of memory " + times
                        + " times in a row while it was reading this content, so it waits before it tries again; publish smaller content, or "
                        + RAISE_LIMIT,
                0);
    }

    /** Whether the same input fails again for as long as this process runs. */
    public boolean isPermanent() {
        return needed == Long.MAX_VALUE;
    }

    /** Whether the input fits once other content has left. */
    public boolean isShortage() {
        return needed > 0 && !isPermanent();
    }

    /** The least that another attempt needs, for {@link MemoryAccount#reserve}. */
    public long needed() {
        return needed;
    }
}
