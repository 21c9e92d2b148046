package dev.jolm.engine.selector;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Kubernetes label selector. */
public record LabelSelector(Map<String, String> matchLabels, List<Expression> matchExpressions) {
    private static final String NAME = "[A-Za-z0-9](?:[-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
    private static final Pattern KEY = Pattern.compile("(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?/)?" + NAME);
    private static final Pattern VALUE = Pattern.compile("(?:" + NAME + ")?");

    public record Expression(String key, String operator, List<String> values) {
        boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case "In" -> value != null && values.contains(value);
                case "NotIn" -> value == null || !values.contains(value);
                case "Exists" -> value != null;
                case "DoesNotExist" -> value == null;
                default -> false;
            };
        }

        Optional<String> validationError() {
            if (!KEY.matcher(key).matches()) {
                return Optional.of("\"" + key + "\" is not a valid label key");
            }
            return switch (operator) {
                case "In", "NotIn" ->
                    values.isEmpty()
                            ? Optional.of("operator " + operator + " on " + key + " requires values")
                            : values.stream()
                                    .filter(value -> !VALUE.matcher(value).matches())
                                    .findFirst()
                                    .map(value -> "\"" + value + "\" is not a valid label value");
                case "Exists", "DoesNotExist" ->
                    values.isEmpty()
                            ? Optional.empty()
                            : Optional.of("operator " + operator + " on " + key + " must not have values");
                default ->
                    Optional.of("operator \"" + operator + "\" on " + key
                            + " must be one of In, NotIn, Exists or DoesNotExist");
            };
        }
    }

    public static LabelSelector of(@Nullable JsonNode selector) {
        JsonNode tree = selector == null ? Json.object() : selector;
        return new LabelSelector(
                Json.textMap(tree.path("matchLabels")),
                Json.items(tree.path("matchExpressions"))
                        .map(item -> new Expression(
                                Json.text(item.path("key")),
                                Json.text(item.path("operator")),
                                Json.texts(item.path("values"))))
                        .toList());
    }

    /** Whether every term of the other selector is also one of this selector's. */
    public boolean hasTermsOf(LabelSelector other) {
        return other.without(this).isEmpty();
    }

    public LabelSelector without(LabelSelector other) {
        Map<String, String> labels = new LinkedHashMap<>(matchLabels);
        other.matchLabels.forEach(labels::remove);
        return new LabelSelector(
                labels,
                matchExpressions.stream()
                        .filter(term -> !other.matchExpressions.contains(term))
                        .toList());
    }

    /** The terms of both. If both match the same label key, this selector's value is used. */
    public LabelSelector and(LabelSelector other) {
        Map<String, String> labels = new LinkedHashMap<>(matchLabels);
        other.matchLabels.forEach(labels::putIfAbsent);
        return new LabelSelector(
                labels,
                Stream.concat(matchExpressions.stream(), other.matchExpressions.stream())
                        .distinct()
                        .toList());
    }

    public boolean isEmpty() {
        return matchLabels.isEmpty() && matchExpressions.isEmpty();
    }

    public boolean matches(Map<String, String> labels) {
        return expressions().allMatch(expression -> expression.matches(labels));
    }

    public Optional<String> validationError() {
        return expressions()
                .flatMap(expression -> expression.validationError().stream())
                .findFirst();
    }

    private Stream<Expression> expressions() {
        return Stream.concat(
                matchLabels.entrySet().stream()
                        .map(label -> new Expression(label.getKey(), "In", List.of(label.getValue()))),
                matchExpressions.stream());
    }
}
