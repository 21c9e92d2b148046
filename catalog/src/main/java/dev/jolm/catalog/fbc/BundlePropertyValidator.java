package dev.jolm.catalog.fbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.Version;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.files.DocumentField;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Validates the properties that OLM defines, and normalizes the capitalization of their field names. */
public final class BundlePropertyValidator {
    private static final int MAX_CONSTRAINT_BYTES = 128 << 10;
    private static final int MAX_RELEASE_LENGTH = 20;
    private static final List<String> CONSTRAINT_KINDS = List.of("gvk", "package", "all", "any", "not", "cel");
    private static final List<String> CONSTRAINT_FIELDS = Stream.concat(
                    CONSTRAINT_KINDS.stream(), Stream.of("failureMessage"))
            .toList();

    private BundlePropertyValidator() {}

    /** Reads a {@code {type, value}} item without validating its value. */
    static BundleProperty verbatim(DocumentField item) {
        return verbatim(item, number -> {});
    }

    private static BundleProperty verbatim(DocumentField item, Consumer<DocumentField> unquoted) {
        String type = item.get("type").requiredText();
        DocumentField value = item.get("value");
        if (value.json().isMissingNode()) {
            throw value.error("is missing", "set it");
        }
        return new BundleProperty(
                type, type.equals(BundleProperty.CSV_METADATA) ? value.json() : keepingDigits(type, value, unquoted));
    }

    /** What is wrong with a number such as {@code 4.10} where a version is meant. */
    public static MessageWithRemedy unquotedVersion(String name, DocumentField number) {
        return new MessageWithRemedy(
                name + " is the unquoted number " + number.rawText() + ", which other tools read as "
                        + number.json().asText(),
                "write it as \"" + number.rawText() + "\"");
    }

    /** Only versions become strings, because CEL rules compare other numbers numerically. */
    private static JsonNode keepingDigits(String name, DocumentField value, Consumer<DocumentField> unquoted) {
        if (value.json().isArray()) {
            return Json.array()
                    .addAll(value.items().stream()
                            .map(item -> keepingDigits(name, item, unquoted))
                            .toList());
        }
        if (value.json().isObject()) {
            ObjectNode mapping = Json.object();
            value.keys().forEach(key -> mapping.set(key, keepingDigits(key, value.get(key), unquoted)));
            return mapping;
        }
        JsonNode kept = value.json().isNumber()
                ? BundleProperty.keepingDigits(name, value.json(), value.rawText())
                : value.json();
        if (!kept.equals(value.json())) {
            unquoted.accept(value);
        }
        return kept;
    }

    /**
     * Reads a {@code {type, value}} item.
     *
     * @throws InputException if the value does not fit the type
     */
    public static BundleProperty read(DocumentField item, PackageProblemReporter warnings) {
        BundleProperty property = verbatim(
                item,
                number -> warnings.about(CatalogProblem.Topic.UNQUOTED_VERSION)
                        .warn(
                                number.location(),
                                unquotedVersion("a value of " + item.get("type").text(), number)));
        DocumentField value = item.get("value");
        return new BundleProperty(
                property.type(),
                switch (property.type()) {
                    case BundleProperty.PACKAGE -> ownPackage(value);
                    case BundleProperty.GVK, BundleProperty.GVK_REQUIRED -> gvk(value);
                    case BundleProperty.PACKAGE_REQUIRED -> requiredPackage(value, "versionRange", warnings);
                    case BundleProperty.LABEL, BundleProperty.LABEL_REQUIRED -> label(value);
                    case BundleProperty.CONSTRAINT -> boundedConstraint(value, warnings);
                    default -> property.value();
                });
    }

    public static boolean isWellFormed(BundleProperty property) {
        try {
            Yaml.read(Json.tree(property).toString(), property.type())
                    .forEach(item -> read(DocumentField.of(item), new PackageProblemReporter("", warning -> {})));
            return true;
        } catch (InputException e) {
            return false;
        }
    }

    /** Converts an item of a bundle's {@code dependencies} to a property. */
    public static BundleProperty dependency(DocumentField item, PackageProblemReporter warnings) {
        DocumentField value = item.get("value");
        return switch (item.get("type").requiredText()) {
            case BundleProperty.PACKAGE ->
                new BundleProperty(BundleProperty.PACKAGE_REQUIRED, requiredPackage(value, "version", warnings));
            case BundleProperty.GVK -> new BundleProperty(BundleProperty.GVK_REQUIRED, gvk(value));
            case BundleProperty.LABEL -> new BundleProperty(BundleProperty.LABEL_REQUIRED, label(value));
            case BundleProperty.CONSTRAINT,
                    BundleProperty.PACKAGE_REQUIRED,
                    BundleProperty.GVK_REQUIRED,
                    BundleProperty.LABEL_REQUIRED -> read(item, warnings);
            default -> throw item.get("type").error("must be olm.package, olm.gvk, olm.label or olm.constraint");
        };
    }

    /** The release in a field; empty if there is none. */
    public static String release(DocumentField field) {
        String release = field.rawText();
        if (!release.isEmpty()
                && (release.length() > MAX_RELEASE_LENGTH
                        || release.contains("+")
                        || Version.strict("0.0.0-" + release).isEmpty())) {
            throw field.error("must be at most " + MAX_RELEASE_LENGTH
                    + " letters, digits, dots and dashes, with no leading zero in a number");
        }
        return release;
    }

    private static JsonNode ownPackage(DocumentField value) {
        ObjectNode result = Json.object()
                .put("packageName", value.get("packageName").requiredText())
                .put("version", value.get("version").parse(Version::parse).toString());
        String release = release(value.get("release"));
        return release.isEmpty() ? result : result.put("release", release);
    }

    private static JsonNode gvk(DocumentField value) {
        return BundleProperty.provides(new Gvk(
                        value.get("group").text(),
                        value.get("version").requiredText(),
                        value.get("kind").requiredText()))
                .value();
    }

    private static JsonNode requiredPackage(DocumentField value, String rangeField, PackageProblemReporter warnings) {
        String packageName = value.get("packageName").requiredText();
        warnings.checkRange(value.get(rangeField));
        return BundleProperty.requiresPackage(packageName, value.get(rangeField).text())
                .value();
    }

    private static JsonNode label(DocumentField value) {
        return Json.object().put("label", value.get("label").requiredText());
    }

    private static JsonNode boundedConstraint(DocumentField value, PackageProblemReporter warnings) {
        if (value.json().toString().getBytes(UTF_8).length > MAX_CONSTRAINT_BYTES) {
            throw value.error("is larger than 128 KiB", "split the constraint into several");
        }
        return constraint(value, warnings);
    }

    private static JsonNode constraint(DocumentField value, PackageProblemReporter warnings) {
        value.allowOnly(CONSTRAINT_FIELDS);
        List<String> kinds = CONSTRAINT_KINDS.stream().filter(value::has).toList();
        if (kinds.isEmpty()) {
            throw value.error("needs one of " + String.join(", ", CONSTRAINT_KINDS));
        }
        if (kinds.size() > 1) {
            warnings.warn(
                    value.location(),
                    "the constraint sets " + String.join(", ", kinds) + " , but only " + kinds.get(0) + " is used",
                    "combine them with all or any");
        }
        ObjectNode result = Json.object();
        if (value.has("failureMessage")) {
            result.put("failureMessage", value.get("failureMessage").text());
        }
        kinds.forEach(kind -> result.set(kind, operand(kind, value.get(kind), warnings)));
        return result;
    }

    private static JsonNode operand(String kind, DocumentField value, PackageProblemReporter warnings) {
        switch (kind) {
            case "gvk" -> {
                value.allowOnly(List.of("group", "version", "kind"));
                return gvk(value);
            }
            case "package" -> {
                value.allowOnly(List.of("packageName", "versionRange"));
                return requiredPackage(value, "versionRange", warnings);
            }
            case "cel" -> {
                value.allowOnly(List.of("rule"));
                return Json.object().put("rule", value.get("rule").requiredText());
            }
            default -> {
                value.allowOnly(List.of("constraints"));
                ArrayNode children = Json.array();
                value.get("constraints").items().forEach(child -> children.add(constraint(child, warnings)));
                return Json.object().set("constraints", children);
            }
        }
    }
}
