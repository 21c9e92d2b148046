package dev.jolm.api;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A set of versions, such as {@code >=1.0.0 <2.0.0 || 3.1.x}. A few forms match different versions than they appear to.
 * Published catalogs depend on that, so they keep their meaning and are reported by {@link #warnings()}.
 */
public final class VersionRange {
    private static final Pattern SPACED_OPERATOR = Pattern.compile("([<>=]) +");
    private static final Pattern TERM = Pattern.compile("([^0-9]*)([0-9].*)");
    private static final Pattern WILDCARD = Pattern.compile("([0-9]+)\\.(?:([0-9]+)\\.x|x|(x\\.x))");
    private static final Set<String> OPERATORS = Set.of("", "=", "==", "!", "!=", ">", ">=", "<", "<=");

    private final String text;
    private final List<List<Predicate<Version>>> alternatives = new ArrayList<>();
    private final List<MessageWithRemedy> warnings = new ArrayList<>();

    private VersionRange(String text) {
        this.text = text;
        List<Predicate<Version>> terms = new ArrayList<>();
        for (String token : SPACED_OPERATOR.matcher(text).replaceAll("$1").split(" ", -1)) {
            if (token.equals("||")) {
                endAlternative(terms);
                terms = new ArrayList<>();
            } else if (token.length() > 1) {
                terms.add(term(token));
            } else if (!token.isEmpty()) {
                warnings.add(new MessageWithRemedy(
                        "the lone \"" + token + "\" is ignored", "write each term as an operator joined to a version"));
            }
        }
        endAlternative(terms);
    }

    public static VersionRange parse(String text) {
        return new VersionRange(text);
    }

    public boolean contains(Version version) {
        return alternatives.stream().anyMatch(terms -> terms.stream().allMatch(term -> term.test(version)));
    }

    /** A warning for each part of the range that does not mean what it appears to. */
    public List<MessageWithRemedy> warnings() {
        return List.copyOf(warnings);
    }

    private void endAlternative(List<Predicate<Version>> terms) {
        if (terms.isEmpty()) {
            throw invalid("a version is missing");
        }
        alternatives.add(terms);
    }

    private Predicate<Version> term(String token) {
        Matcher term = TERM.matcher(token);
        if (!term.matches()) {
            throw invalid("\"" + token + "\" contains no version");
        }
        String operator = term.group(1);
        Matcher wildcard = WILDCARD.matcher(term.group(2));
        if (wildcard.matches()) {
            return wildcardTerm(token, operator, wildcard);
        }
        if (!OPERATORS.contains(operator)) {
            throw invalid("\"" + operator + "\" is not an operator");
        }
        if (token.contains("x") && !operator.equals(">=") && !operator.equals("<")) {
            throw invalid("a version that contains the letter x can only follow >= or <");
        }
        return comparison(operator, version(term.group(2)));
    }

    private Predicate<Version> wildcardTerm(String token, String operator, Matcher wildcard) {
        boolean doubled = wildcard.group(3) != null;
        Version first = version(wildcard.group(1) + "." + Objects.toString(wildcard.group(2), "0") + ".0");
        Version next = wildcard.group(2) != null || doubled
                ? new Version(first.major(), first.minor() + 1, 0, List.of(), List.of())
                : new Version(first.major() + 1, 0, 0, List.of(), List.of());
        if (doubled) {
            warnings.add(new MessageWithRemedy(
                    "\"" + token + "\" is read with " + first.major() + ".0.x",
                    "write " + first.major() + ".x for the whole major version"));
        }
        return switch (operator) {
            case "", "=", "==" -> comparison(">=", first).and(comparison("<", next));
            case ">=", "<" -> comparison(operator, first);
            case ">" -> comparison(">=", next);
            case "<=" -> comparison("<", next);
            case "!", "!=" -> {
                warnings.add(new MessageWithRemedy(
                        "\"" + token + "\" matches nothing", "write \"<" + first + " || >=" + next + "\""));
                yield version -> false;
            }
            default -> {
                warnings.add(new MessageWithRemedy(
                        "\"" + token + "\" matches only " + first, "write \">=" + first + " <" + next + "\""));
                yield comparison("=", first);
            }
        };
    }

    private static Predicate<Version> comparison(String operator, Version bound) {
        return switch (operator) {
            case ">" -> version -> version.compareTo(bound) > 0;
            case ">=" -> version -> version.compareTo(bound) >= 0;
            case "<" -> version -> version.compareTo(bound) < 0;
            case "<=" -> version -> version.compareTo(bound) <= 0;
            case "!", "!=" -> version -> version.compareTo(bound) != 0;
            default -> version -> version.compareTo(bound) == 0;
        };
    }

    private Version version(String version) {
        return Version.strict(version)
                .orElseThrow(() -> invalid("\"" + version + "\" is not a version of the form major.minor.patch"));
    }

    private InputException invalid(String problem) {
        return new InputException(
                "\"" + text + "\" is not a version range: " + problem, "use a value such as \">=1.2.0 <2.0.0\"");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VersionRange range && text.equals(range.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
