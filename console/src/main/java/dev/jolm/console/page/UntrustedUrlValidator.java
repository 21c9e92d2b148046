package dev.jolm.console.page;

import java.util.regex.Pattern;

/** Decides which untrusted URLs can be rendered as links. */
public final class UntrustedUrlValidator {
    private static final Pattern ELSEWHERE =
            Pattern.compile("(https?://[^\\s/\\\\]|mailto:)[^\\p{Cntrl}]*", Pattern.CASE_INSENSITIVE);

    private UntrustedUrlValidator() {}

    /** A relative URL would point into the console, and other schemes can run code. */
    public static boolean is(String address) {
        return ELSEWHERE.matcher(address).matches();
    }
}
