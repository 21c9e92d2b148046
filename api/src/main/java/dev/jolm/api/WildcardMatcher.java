package dev.jolm.api;

import java.util.List;
import java.util.function.BiPredicate;

/** Matches untrusted patterns in which a wildcard stands for any number of items. */
public final class WildcardMatcher {
    private WildcardMatcher() {}

    /** Whether a text matches a pattern in which only {@code *} is special. */
    public static boolean matches(String pattern, String text) {
        return matches(characters(pattern), characters(text), "*", String::equals);
    }

    /** Backtracks only to the last wildcard, which avoids the exponential time that a regex could take. */
    public static <T> boolean matches(
            List<String> pattern, List<T> items, String wildcard, BiPredicate<String, T> fits) {
        int step = 0;
        int afterWildcard = -1;
        int swallowed = 0;
        for (int item = 0; item < items.size(); ) {
            if (step < pattern.size() && pattern.get(step).equals(wildcard)) {
                afterWildcard = ++step;
                swallowed = item;
            } else if (step < pattern.size() && fits.test(pattern.get(step), items.get(item))) {
                step++;
                item++;
            } else if (afterWildcard >= 0) {
                step = afterWildcard;
                item = ++swallowed;
            } else {
                return false;
            }
        }
        return pattern.subList(step, pattern.size()).stream().allMatch(wildcard::equals);
    }

    private static List<String> characters(String text) {
        return text.chars().mapToObj(Character::toString).toList();
    }
}
