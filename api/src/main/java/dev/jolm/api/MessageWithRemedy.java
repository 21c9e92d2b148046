package dev.jolm.api;

import java.io.Serializable;

/**
 * What is wrong and how to fix it, kept apart so that no code has to split the text.
 *
 * @param remedy empty if none is known, or if the cause makes it obvious
 */
public record MessageWithRemedy(String cause, String remedy) implements Serializable {
    public MessageWithRemedy(String cause) {
        this(cause, "");
    }

    public MessageWithRemedy withPrefix(String prefix) {
        return new MessageWithRemedy(prefix + cause, remedy);
    }

    /** Appends {@code advice} to the remedy. */
    public MessageWithRemedy withAdvice(String advice) {
        return new MessageWithRemedy(cause, remedy.isEmpty() ? advice : remedy + "; " + advice);
    }

    @Override
    public String toString() {
        return remedy.isEmpty() ? cause : cause + "; " + remedy;
    }
}
