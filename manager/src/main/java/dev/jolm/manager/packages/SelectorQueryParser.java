package dev.jolm.manager.packages;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.engine.selector.LabelSelectorParser;
import dev.jolm.net.http.HttpStatusException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the label and field selectors of a query. A malformed one throws {@link HttpStatusException}. */
final class SelectorQueryParser {
    private static final Pattern FIELD = Pattern.compile("([^=!]++)(==?|!=)(.*)");

    private SelectorQueryParser() {}

    static Predicate<Map<String, String>> labels(String selector) {
        try {
            return LabelSelectorParser.parse(selector);
        } catch (InputException e) {
            throw new HttpStatusException(400, String.valueOf(e.getMessage()));
        }
    }

    static Predicate<ObjectKey> fields(String selector) {
        List<Predicate<ObjectKey>> terms = LabelSelectorParser.terms(selector).stream()
                .filter(term -> !term.isEmpty())
                .map(SelectorQueryParser::field)
                .toList();
        return key -> terms.stream().allMatch(term -> term.test(key));
    }

    /** The single name that a field selector selects, for RBAC's {@code resourceNames}; otherwise empty. */
    static String selectedName(String selector) {
        return LabelSelectorParser.terms(selector).stream()
                .map(FIELD::matcher)
                .filter(term -> term.matches()
                        && term.group(1).equals("metadata.name")
                        && !term.group(2).equals("!="))
                .map(term -> unescaped(term.group(3)))
                .findFirst()
                .orElse("");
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
}
