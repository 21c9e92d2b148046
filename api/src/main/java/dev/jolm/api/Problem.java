package dev.jolm.api;

/**
 * What is wrong and how to fix it. Code branches on the reason and never parses the message or remedy.
 *
 * @param reason one CamelCase word, as in a condition; it may come from another controller
 * @param remedy empty if none is known, or if the message already includes it
 */
public record Problem(String reason, String message, String remedy) {
    public Problem(Enum<?> reason, String message, String remedy) {
        this(reason.name(), message, remedy);
    }

    public Problem(String reason, String message) {
        this(reason, message, "");
    }

    public Problem(Enum<?> reason, String message) {
        this(reason, message, "");
    }

    public boolean hasReason(Enum<?> other) {
        return reason.equals(other.name());
    }

    public Problem withRemedy(String other) {
        return new Problem(reason, message, other);
    }

    /** All three parts as one string, for a status message. */
    public String describe() {
        return reason + ": " + message + (remedy.isEmpty() ? "" : ". Remedy: " + remedy);
    }
}
