package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.jolm.api.Json;
import dev.jolm.engine.check.finding.CheckRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Validates values against the fields and types of built-in Kubernetes kinds, using fabric8's model classes. */
final class BuiltInKindValidator {
    private static final Map<JavaType, Map<String, JavaType>> FIELDS = new ConcurrentHashMap<>();

    private final CheckRule rejection;
    private final BundleFindingReporter bundleFindings;

    /** @param rejection the rule to report for values that the API server rejects */
    BuiltInKindValidator(CheckRule rejection, BundleFindingReporter bundleFindings) {
        this.rejection = rejection;
        this.bundleFindings = bundleFindings;
    }

    /** @param skipped the fields of {@code value} that are not sent to the API server on install */
    void check(ManifestField value, Class<?> model, Set<String> skipped) {
        fields(value, value.json(), Json.MAPPER.constructType(model), skipped);
    }

    private void check(ManifestField manifestField, JsonNode value, JavaType type) {
        if (value.isNull()) {
            return;
        }
        Optional<String> expected = typeMismatch(value, type);
        if (expected.isPresent()) {
            // jolm converts environment variable values to strings on install.
            boolean converted = value.isValueNode() && manifestField.pointer().matches(".*/env/\\d+/value");
            bundleFindings.add(
                    converted ? CheckRule.UPSTREAM_FIELD : rejection,
                    manifestField,
                    manifestField + " must be " + expected.get() + (converted ? " for upstream OLM" : ""),
                    value.isValueNode() && type.hasRawClass(String.class)
                            ? "put it in quotes"
                            : "fix the value or its indentation");
        } else if (type.isCollectionLikeType()) {
            IntStream.range(0, value.size())
                    .forEach(index -> check(manifestField.at("/" + index), value.path(index), type.getContentType()));
        } else if (type.isMapLikeType()) {
            value.forEachEntry((key, child) -> check(manifestField.get(key), child, type.getContentType()));
        } else if (isRecord(type) && !type.hasRawClass(ObjectMeta.class)) {
            fields(manifestField, value, type, Set.of());
        }
    }

    private void fields(ManifestField manifestField, JsonNode value, JavaType type, Set<String> skipped) {
        Map<String, JavaType> known = FIELDS.computeIfAbsent(type, BuiltInKindValidator::fieldsOf);
        value.forEachEntry((key, child) -> {
            JavaType field = known.get(key);
            if (skipped.contains(key) || child.isNull()) {
                return;
            }
            if (field == null) {
                ManifestField unknown = manifestField.get(key);
                bundleFindings.add(
                        CheckRule.UNKNOWN_FIELD,
                        unknown,
                        unknown + " is not a field of " + type.getRawClass().getSimpleName() + ", and is dropped",
                        OpenApiValidationHelpers.fix(unknown, known.keySet()));
            } else {
                check(manifestField.get(key), child, field);
            }
        });
    }

    /** Describes the expected type if the value does not match it. */
    private static Optional<String> typeMismatch(JsonNode value, JavaType type) {
        if (type.hasRawClass(String.class)) {
            return unless(value.isTextual(), "text");
        }
        if (type.hasRawClass(Boolean.class)) {
            return unless(value.isBoolean(), "true or false");
        }
        if (type.hasRawClass(Integer.class) || type.hasRawClass(Long.class)) {
            return unless(value.canConvertToExactIntegral(), "an integer");
        }
        if (type.hasRawClass(IntOrString.class)) {
            return unless(value.isTextual() || value.canConvertToExactIntegral(), "an integer or a string");
        }
        if (type.hasRawClass(Quantity.class)) {
            return unless(
                    value.isNumber() || (value.isTextual() && isQuantity(value.asText())),
                    "a quantity such as 100m or 64Mi");
        }
        if (type.isCollectionLikeType()) {
            return unless(value.isArray(), "a list");
        }
        return unless(value.isObject() || !(type.isMapLikeType() || isRecord(type)), "an object");
    }

    private static Optional<String> unless(boolean fits, String expected) {
        return fits ? Optional.empty() : Optional.of(expected);
    }

    private static boolean isQuantity(String text) {
        try {
            return Quantity.parse(text.strip()).getNumericalAmount() != null;
        } catch (IllegalArgumentException | ArithmeticException e) {
            return false;
        }
    }

    /** Schemas inside a CRD have their own rules, and quantities and ports are scalars. */
    private static boolean isRecord(JavaType type) {
        return type.getRawClass().getName().startsWith("io.fabric8.")
                && !type.getRawClass().getSimpleName().startsWith("JSONSchemaProps")
                && !type.hasRawClass(Quantity.class)
                && !type.hasRawClass(IntOrString.class);
    }

    private static Map<String, JavaType> fieldsOf(JavaType type) {
        return Json.MAPPER.getSerializationConfig().introspect(type).findProperties().stream()
                .collect(Collectors.toMap(
                        BeanPropertyDefinition::getName,
                        BeanPropertyDefinition::getPrimaryType,
                        (first, second) -> first,
                        TreeMap::new));
    }
}
