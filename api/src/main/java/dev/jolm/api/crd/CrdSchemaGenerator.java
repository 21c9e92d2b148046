package dev.jolm.api.crd;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.CrdFieldDescription;
import dev.jolm.api.CrdRequiredField;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;

/** Derives structural OpenAPI schemas from records, so that whatever a schema accepts binds to its record. */
final class CrdSchemaGenerator {
    private static final String PRESERVE_UNKNOWN = "x-kubernetes-preserve-unknown-fields";

    private final CrdSchemaOverlay overlay;

    CrdSchemaGenerator(CrdSchemaOverlay overlay) {
        this.overlay = overlay;
    }

    ObjectNode ofResource(Class<? extends Resource> resource) {
        ObjectNode schema = ofRecord(resource);
        ObjectNode properties = schema.withObjectProperty("properties");
        properties.remove("json");
        properties.set("apiVersion", typed("string"));
        properties.set("kind", typed("string"));
        properties.set("metadata", typed("object"));
        return schema;
    }

    private ObjectNode ofRecord(Class<?> record) {
        ObjectNode schema = typed("object");
        ObjectNode properties = Json.object();
        for (RecordComponent component : record.getRecordComponents()) {
            JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
            String name = renamed == null ? component.getName() : renamed.value();
            properties.set(name, ofField(name, component));
            if (component.isAnnotationPresent(CrdRequiredField.class)) {
                schema.withArrayProperty("required").add(name);
            }
        }
        CrdSchemaOverlay.merge(properties, overlay.fields(record));
        return properties.isEmpty() ? schema : schema.set("properties", properties);
    }

    private ObjectNode ofField(String name, RecordComponent component) {
        ObjectNode schema = of(component.getGenericType());
        if (overlay.isTimestamp(name)) {
            schema.put("format", "date-time");
        }
        CrdFieldDescription description = component.getAnnotation(CrdFieldDescription.class);
        return description == null ? schema : schema.put("description", description.value());
    }

    private ObjectNode of(Type type) {
        if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
            return typed("array").set("items", of(list.getActualTypeArguments()[0]));
        }
        if (type instanceof ParameterizedType map && map.getRawType() == Map.class) {
            return typed("object").set("additionalProperties", of(map.getActualTypeArguments()[1]));
        }
        return type instanceof Class<?> record && record.isRecord() ? ofRecord(record) : ofLeaf(type);
    }

    private static ObjectNode ofLeaf(Type type) {
        if (type == String.class) {
            return typed("string");
        }
        if (type == boolean.class || type == Boolean.class) {
            return typed("boolean");
        }
        if (type == long.class || type == Long.class) {
            return typed("integer").put("format", "int64");
        }
        if (type == int.class || type == Integer.class) {
            // Not every API server enforces the range of a number's format.
            return typed("integer")
                    .put("format", "int32")
                    .put("minimum", Integer.MIN_VALUE)
                    .put("maximum", Integer.MAX_VALUE);
        }
        if (type == ObjectNode.class) {
            return typed("object").put(PRESERVE_UNKNOWN, true);
        }
        if (type == JsonNode.class) {
            return Json.object().put(PRESERVE_UNKNOWN, true).put("nullable", true);
        }
        throw new IllegalArgumentException("no schema for a field of type " + type.getTypeName());
    }

    private static ObjectNode typed(String type) {
        return Json.object().put("type", type);
    }
}
