package dev.jolm.api;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Formats untrusted text for messages and terminals. */
public final class UntrustedTextFormatter {
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\p{Cf}&&[^\\n\\t]]");
    /** The lookbehind keeps a long run of spaces from being scanned again from each of them. */
    private static final Pattern BREAKS = Pattern.compile("(?<!\\s)\\s*[\\n\\t]\\s*");

    private UntrustedTextFormatter() {}

    /** Escapes control characters, so that a terminal displays them instead of interpreting them. */
    public static String printable(String text) {
        return CONTROLS.matcher(text)
                .replaceAll(
                        control -> String.format("\\\\u%04x", control.group().codePointAt(0)));
    }

    /** As {@link #printable}, on one line. */
    public static String oneLine(String text) {
        return printable(BREAKS.matcher(text).replaceAll(" "));
    }

    public static String shorten(String text, int maxLength) {
        if (text.length() <= maxLength) {
            return text;
        }
        int end = maxLength - 3;
        return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
    }

    /** The first few items, then how many more there are: {@code a, b, c and 4 more}. */
    public static String list(Collection<?> items, int maxItems) {
        String first = items.stream().limit(maxItems).map(Object::toString).collect(joining(", "));
        return items.size() > maxItems ? first + " and " + (items.size() - maxItems) + " more" : first;
    }

    /**
     * The known name that was most likely meant: one within a small edit distance, or else the shortest that contains
     * it.
     */
    public static Optional<String> nearest(String name, Collection<String> known) {
        String typed = name.strip().toLowerCase(Locale.ROOT);
        int maxDistance = Math.min(3, Math.max(1, typed.length() / 3));
        return known.stream()
                .filter(other -> Math.abs(other.length() - typed.length()) <= maxDistance)
                .filter(other -> editDistance(typed, other) <= maxDistance)
                .min(Comparator.comparingInt(other -> editDistance(typed, other)))
                .or(() -> known.stream()
                        .filter(other -> typed.length() > 2 && other.contains(typed))
                        .min(Comparator.comparingInt(String::length)));
    }

    /** The number of insertions, deletions, substitutions and adjacent transpositions between two strings. */
    public static int editDistance(String typed, String known) {
        String meant = known.toLowerCase(Locale.ROOT);
        int[][] cost = new int[typed.length() + 1][meant.length() + 1];
        for (int i = 0; i <= typed.length(); i++) {
            for (int j = 0; j <= meant.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int changed = cost[i - 1][j - 1] + (typed.charAt(i - 1) == meant.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(changed, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
                if (i > 1
                        && j > 1
                        && typed.charAt(i - 1) == meant.charAt(j - 2)
                        && typed.charAt(i - 2) == meant.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[typed.length()][meant.length()];
    }
}
