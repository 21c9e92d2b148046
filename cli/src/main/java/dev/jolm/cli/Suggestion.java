package dev.jolm.cli;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Comparator;

/** Guesses what a mistyped word was meant to be. */
public final class Suggestion {
    private static final int MOST = 3;

    private Suggestion() {}

    /** The end of a message, such as {@code ; did you mean 'try'?}; empty if nothing is close. */
    public static String among(Collection<String> known, String typed) {
        int allowed = typed.length() <= 4 ? 1 : 2;
        String close = known.stream()
                .filter(word -> distance(word, typed) <= allowed || (typed.length() > 2 && word.startsWith(typed)))
                .sorted(Comparator.comparingInt(word -> distance(word, typed)))
                .limit(MOST)
                .map(word -> "'" + word + "'")
                .collect(joining(" or "));
        return close.isEmpty() ? "" : "; did you mean " + close + "?";
    }

    /** The fewest characters to add, drop, change or swap. */
    private static int distance(String a, String b) {
        int[][] edits = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int changed = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                edits[i][j] = Math.min(changed, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length()][b.length()];
    }
}
