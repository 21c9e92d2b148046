package dev.jolm.catalog.fbc;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code .indexignore} rules that apply to a directory, in gitignore syntax. The last match wins. */
final class IndexIgnore {
    static final String FILE_NAME = ".indexignore";
    static final IndexIgnore NONE = new IndexIgnore(List.of());

    private static final Pattern TOKEN = Pattern.compile("\\\\.|\\[[!^]?+.[^]]*]|.");
    private static final String ANY_FOLDERS = "**";

    /** {@code depth} is the number of directories between the catalog root and the rule's file. */
    private record Rule(boolean ignores, int depth, List<String> segments) {}

    private final List<Rule> rules;

    private IndexIgnore(List<Rule> rules) {
        this.rules = rules;
    }

    IndexIgnore with(String content, int depth) {
        Stream<Rule> added = content.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .map(line -> line.startsWith("!")
                        ? new Rule(false, depth, segments(line.substring(1)))
                        : new Rule(true, depth, segments(line)));
        return new IndexIgnore(Stream.concat(rules.stream(), added).toList());
    }

    /** Tests a file by its path from the catalog's root. */
    boolean ignores(List<String> path) {
        boolean ignored = false;
        for (Rule rule : rules) {
            if (matches(rule.segments, path.subList(rule.depth, path.size()), ANY_FOLDERS, IndexIgnore::matchesName)) {
                ignored = rule.ignores;
            }
        }
        return ignored;
    }

    /** A pattern with no inner slash matches at any depth, and a directory matches everything in it. */
    private static List<String> segments(String pattern) {
        List<String> segments = new ArrayList<>(List.of(pattern.split("/", -1)));
        segments.removeIf(String::isEmpty);
        if (segments.size() == 1 && !pattern.startsWith("/")) {
            segments.add(0, ANY_FOLDERS);
        }
        if (pattern.endsWith("/") || pattern.endsWith("/**")) {
            segments.add("*");
        }
        segments.add(ANY_FOLDERS);
        return segments;
    }

    private static boolean matchesName(String glob, String name) {
        List<String> tokens =
                TOKEN.matcher(glob).results().map(token -> token.group()).toList();
        return matches(tokens, name.chars().mapToObj(c -> (char) c).toList(), "*", IndexIgnore::matchesCharacter);
    }

    private static boolean matchesCharacter(String token, char c) {
        if (token.length() <= 2) {
            return token.equals("?") || token.charAt(token.length() - 1) == c;
        }
        boolean negated = token.charAt(1) == '!' || token.charAt(1) == '^';
        String set = token.substring(negated ? 2 : 1, token.length() - 1);
        for (int i = 0; i < set.length(); ) {
            boolean isRange = i + 2 < set.length() && set.charAt(i + 1) == '-';
            if (set.charAt(i) <= c && c <= set.charAt(isRange ? i + 2 : i)) {
                return !negated;
            }
            i += isRange ? 3 : 1;
        }
        return negated;
    }

    /** Backtracks only to the last wildcard, which avoids the exponential time that a regex could take. */
    private static <T> boolean matches(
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
}
