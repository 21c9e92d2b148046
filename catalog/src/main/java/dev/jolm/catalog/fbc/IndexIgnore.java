package dev.jolm.catalog.fbc;

import dev.jolm.api.WildcardMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The {@code .indexignore} rules that apply to a directory, in gitignore syntax. The last match wins. */
final class IndexIgnore {
    static final String FILE_NAME = ".indexignore";
    static final IndexIgnore NONE = new IndexIgnore(List.of());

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
            if (WildcardMatcher.matches(
                    rule.segments, path.subList(rule.depth, path.size()), ANY_FOLDERS, IndexIgnore::matchesName)) {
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
        return WildcardMatcher.matches(
                tokens(glob), name.chars().mapToObj(c -> (char) c).toList(), "*", IndexIgnore::matchesCharacter);
    }

    /** Characters, escaped characters and sets. A bracket that is never closed is an ordinary character. */
    private static List<String> tokens(String glob) {
        List<String> tokens = new ArrayList<>();
        int lastBracket = glob.lastIndexOf(']');
        for (int start = 0; start < glob.length(); ) {
            int end = start + 1;
            if (glob.charAt(start) == '\\' && end < glob.length()) {
                end++;
            } else if (glob.charAt(start) == '[') {
                // The first member of a set may be a closing bracket.
                int second = glob.startsWith("!", end) || glob.startsWith("^", end) ? end + 2 : end + 1;
                end = second <= lastBracket ? glob.indexOf(']', second) + 1 : end;
            }
            tokens.add(glob.substring(start, end));
            start = end;
        }
        return tokens;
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
}
