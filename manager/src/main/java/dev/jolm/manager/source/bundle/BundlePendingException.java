package dev.jolm.manager.source.bundle;

/** A bundle is being pulled in the background, or waits for memory. Whoever asked for it is woken when that changes. */
public final class BundlePendingException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final boolean delayed;

    BundlePendingException(String message, boolean delayed) {
        super(message, null, false, false);
        this.delayed = delayed;
    }

    /** False for the first moments of a pull, since most end before a status about them would be of any use. */
    public boolean isDelayed() {
        return delayed;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
