package dev.jolm.catalog.files;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.yaml.YamlDocument;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a document, with its source location. Names are case-insensitive. A wrong type throws {@link
 * InputException}.
 */
public final class DocumentField {
    private final YamlDocument document;
    private final JsonNode json;
    private final @Nullable DocumentField parent;
    // A key, or a list index. Locations are computed lazily because most are never needed.
    private final Object step;

    private DocumentField(YamlDocument document, JsonNode json, @Nullable DocumentField parent, Object step) {
        this.document = document;
        this.json = json;
        this.parent = parent;
        this.step = step;
    }

    public static DocumentField of(YamlDocument document) {
        return new DocumentField(document, document.json(), null, "");
    }

    public JsonNode json() {
        return json;
    }

    public SourceLocation location() {
        return document.locate(pointer());
    }

    /** The location of the value at a relative JSON pointer or, if it is missing, of its nearest ancestor. */
    public SourceLocation locate(String below) {
        return document.locate(pointer() + below);
    }

    public boolean isPresent() {
        return !json.isMissingNode() && !json.isNull();
    }

    /** A field of this object, which may be missing. */
    public DocumentField get(String name) {
        if (isPresent() && !json.isObject()) {
            throw error("must be an object");
        }
        String key = json.has(name) ? name : inOtherCase(name);
        return new DocumentField(document, json.path(key), this, key);
    }

    /** Whether this is an object with a value for {@code name}. */
    public boolean has(String name) {
        return json.isObject() && get(name).isPresent();
    }

    public List<String> keys() {
        return json.propertyStream().map(Map.Entry::getKey).toList();
    }

    /** The items of this list; empty if it is missing. */
    public List<DocumentField> items() {
        if (isPresent() && !json.isArray()) {
            throw error("must be a list");
        }
        return IntStream.range(0, json.size())
                .mapToObj(i -> new DocumentField(document, json.path(i), this, i))
                .toList();
    }

    /** This string; empty if it is missing. */
    public String text() {
        if (isPresent() && !json.isTextual()) {
            throw error("must be a string", json.isValueNode() ? "put " + rawText() + " in quotes" : "");
        }
        return Json.text(json);
    }

    public String requiredText() {
        String text = text();
        if (text.isEmpty()) {
            throw error("is missing or empty", "set it");
        }
        return text;
    }

    /** Like {@link #text}, but also accepts a number or boolean and returns it exactly as written. */
    public String rawText() {
        return json.isNumber() || json.isBoolean() ? document.literal(pointer()) : text();
    }

    public boolean flag() {
        if (isPresent() && !json.isBoolean()) {
            throw error("must be true or false");
        }
        return json.asBoolean();
    }

    /** Parses this string, adding this location to any error. */
    public <T> T parse(Function<String, T> parser) {
        String text = rawText();
        try {
            return parser.apply(text);
        } catch (InputException e) {
            throw new InputException(location(), e.message().withPrefix(path() + ": "));
        }
    }

    public void allowOnly(List<String> names) {
        for (String key : keys()) {
            if (names.stream().noneMatch(key::equalsIgnoreCase)) {
                throw get(key).error("is not a known field", "use " + String.join(", ", names));
            }
        }
    }

    public InputException error(String problem) {
        return error(new MessageWithRemedy(problem));
    }

    public InputException error(String problem, String remedy) {
        return error(new MessageWithRemedy(problem, remedy));
    }

    /** An error whose message is this field's name followed by {@code problem}. */
    public InputException error(MessageWithRemedy problem) {
        return new InputException(location(), problem.withPrefix((path().isEmpty() ? "this document" : path()) + " "));
    }

    private String inOtherCase(String name) {
        for (Map.Entry<String, JsonNode> field : json.properties()) {
            if (name.equalsIgnoreCase(field.getKey())) {
                return field.getKey();
            }
        }
        return name;
    }

    private String pointer() {
        return parent == null
                ? ""
                : parent.pointer() + "/" + step.toString().replace("~", "~0").replace("/", "~1");
    }

    private String path() {
        if (parent == null) {
            return "";
        }
        String above = parent.path();
        return step instanceof Integer ? above + "[" + step + "]" : above + (above.isEmpty() ? "" : ".") + step;
    }
}
