package dev.jolm.manager.packages;

import dev.jolm.api.ObjectKey;
import dev.jolm.engine.group.LabelSelector;
import dev.jolm.net.http.HttpStatusException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the label and field selectors of a query. A malformed one throws {@link HttpStatusException}. */
final class SelectorQueryParser {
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
    private static final Pattern FIELD = Pattern.compile("([^=!]++)(==?|!=)(.*)");

    private SelectorQueryParser() {}

    static Predicate<Map<String, String>> labels(String selector) {
        List<Predicate<Map<String, String>>> terms =
                terms(selector).stream().map(SelectorQueryParser::label).toList();
        return labels -> terms.stream().allMatch(term -> term.test(labels));
    }

    static Predicate<ObjectKey> fields(String selector) {
        List<Predicate<ObjectKey>> terms = terms(selector).stream()
                .filter(term -> !term.isEmpty())
                .map(SelectorQueryParser::field)
                .toList();
        return key -> terms.stream().allMatch(term -> term.test(key));
    }

    /** The single name that a field selector selects, for RBAC's {@code resourceNames}; otherwise empty. */
    static String selectedName(String selector) {
        return terms(selector).stream()
                .map(FIELD::matcher)
                .filter(term -> term.matches()
                        && term.group(1).equals("metadata.name")
                        && !term.group(2).equals("!="))
                .map(term -> unescaped(term.group(3)))
                .findFirst()
                .orElse("");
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
        throw new HttpStatusException(
                400,
                "unable to parse requirement \"" + term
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

    private static Predicate<ObjectKey> field(String term) {
        Matcher found = FIELD.matcher(term);
        if (!found.matches()) {
            throw new HttpStatusException(
                    400, "unable to parse \"" + term + "\" of the field selector; use metadata.name=NAME");
        }
        Function<ObjectKey, String> field = switch (found.group(1)) {
            case "metadata.name" -> ObjectKey::name;
            case "metadata.namespace" -> ObjectKey::namespace;
            default ->
                throw new HttpStatusException(
                        400,
                        "field label not supported: " + found.group(1) + "; use metadata.name or metadata.namespace");
        };
        String value = unescaped(found.group(3));
        boolean negated = found.group(2).equals("!=");
        return key -> field.apply(key).equals(value) != negated;
    }

    private static String unescaped(String value) {
        return value.replaceAll("\\\\(.)", "$1");
    }

    /** Splits at the commas that are neither escaped nor in brackets. */
    private static List<String> terms(String selector) {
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
