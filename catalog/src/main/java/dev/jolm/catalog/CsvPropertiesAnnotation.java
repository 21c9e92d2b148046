package dev.jolm.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import java.util.List;

/** The value of the annotation in which an installed CSV keeps its bundle's properties. */
public final class CsvPropertiesAnnotation {
    private CsvPropertiesAnnotation() {}

    public static String write(List<BundleProperty> properties) {
        ObjectNode value = Json.object();
        properties.forEach(property -> value.withArrayProperty("properties")
                .addObject()
                .put("type", property.type())
                .set("value", property.value()));
        return value.toString();
    }

    /**
     * Parses the annotation and removes duplicates.
     *
     * @throws InputException if the text is malformed
     */
    public static List<BundleProperty> read(String text) {
        JsonNode value;
        try {
            value = Json.parse(text);
        } catch (InputException e) {
            throw malformed("is " + e.getMessage());
        }
        JsonNode list = value.path("properties");
        if (!value.isObject() || (value.hasNonNull("properties") && !list.isArray())) {
            throw malformed("must be an object with a list named properties");
        }
        return Json.items(list)
                .map(CsvPropertiesAnnotation::property)
                .distinct()
                .toList();
    }

    private static BundleProperty property(JsonNode item) {
        if (!item.path("type").isTextual()) {
            throw malformed("has a property without a type");
        }
        return new BundleProperty(
                item.path("type").asText(), item.has("value") ? item.path("value") : NullNode.getInstance());
    }

    private static InputException malformed(String problem) {
        return new InputException("annotation " + Labels.PROPERTIES + " " + problem, "fix or remove it");
    }
}
