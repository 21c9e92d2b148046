package dev.jolm.engine.selector;

import dev.jolm.api.InputException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses a label selector in the form that {@code kubectl --selector} takes. */
public final class LabelSelectorParser {
    private static final String KEY = "([A-Za-z0-9][-A-Za-z0-9_./]*+)";
    /**
     * Provider names are label values here, so a value may contain spaces and other characters that Kubernetes forbids.
     */
    private static final String VALUE = "([^=!<>()]*+)";

    private static final Pattern PRESENCE = Pattern.compile("(!?)\\s*+" + KEY);
    private static final Pattern EQUALITY = Pattern.compile(KEY + "\\s*+(==?|!=)" + VALUE);
    private static final Pattern MEMBERSHIP = Pattern.compile(KEY + "\\s++(in|notin)\\s*+\\(" + VALUE + "\\)");
    private static final Pattern ORDER = Pattern.compile(KEY + "\\s*+([<>])\\s*+(\\d{1,18})");
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,18}");

    private LabelSelectorParser() {}

    /** @throws InputException if it is malformed */
    public static Predicate<Map<String, String>> parse(String selector) {
        List<Predicate<Map<String, String>>> terms =
                terms(selector).stream().map(LabelSelectorParser::label).toList();
        return labels -> terms.stream().allMatch(term -> term.test(labels));
    }

    private static Predicate<Map<String, String>> label(String term) {
        Matcher found = PRESENCE.matcher(term);
        if (found.matches()) {
            return expression(found.group(2), found.group(1).isEmpty() ? "Exists" : "DoesNotExist", "");
        }
        if (found.usePattern(EQUALITY).matches() || found.usePattern(MEMBERSHIP).matches()) {
            return expression(
                    found.group(1), Set.of("!=", "notin").contains(found.group(2)) ? "NotIn" : "In", found.group(3));
        }
        if (found.usePattern(ORDER).matches()) {
            return ordered(found.group(1), found.group(2).equals(">") ? 1 : -1, Long.parseLong(found.group(3)));
        }
        throw new InputException("unable to parse requirement \"" + term
                + "\" of the label selector; use key, !key, key=value, key!=value, key in (a,b) or key notin (a,b)");
    }

    private static Predicate<Map<String, String>> expression(String key, String operator, String values) {
        List<String> each =
                Arrays.stream(values.split(",", -1)).map(String::strip).toList();
        return new LabelSelector(Map.of(), List.of(new LabelSelector.Expression(key, operator, each)))::matches;
    }

    private static Predicate<Map<String, String>> ordered(String key, int sign, long bound) {
        return labels -> {
            String value = labels.getOrDefault(key, "");
            return NUMBER.matcher(value).matches() && Long.signum(Long.parseLong(value) - bound) == sign;
        };
    }

    /** Splits at the commas that are neither escaped nor in brackets. */
    public static List<String> terms(String selector) {
        List<String> terms = new ArrayList<>();
        int start = 0;
        boolean bracketed = false;
        boolean escaped = false;
        for (int at = 0; at < selector.length(); at++) {
            char next = selector.charAt(at);
            if (next == ',' && !bracketed && !escaped) {
                terms.add(selector.substring(start, at).strip());
                start = at + 1;
            }
            bracketed = next == '(' || (bracketed && next != ')');
            escaped = next == '\\' && !escaped;
        }
        if (!selector.isBlank()) {
            terms.add(selector.substring(start).strip());
        }
        return terms;
    }
}
