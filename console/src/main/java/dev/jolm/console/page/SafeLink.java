package dev.jolm.console.page;

import java.util.regex.Pattern;

/** Tells which of a stranger's addresses may become links. */
public final class SafeLink {
    private static final Pattern ELSEWHERE =
            Pattern.compile("(https?://[^\\s/\\\\]|mailto:)[^\\p{Cntrl}]*", Pattern.CASE_INSENSITIVE);

    private SafeLink() {}

    /** A relative address would lead into the console, and any other scheme may run something. */
    public static boolean is(String address) {
        return ELSEWHERE.matcher(address).matches();
    }
}
