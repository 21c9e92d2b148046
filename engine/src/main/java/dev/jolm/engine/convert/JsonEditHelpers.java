package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Edits JSON trees that have not been validated. */
final class JsonEditHelpers {
    private JsonEditHelpers() {}

    /** Returns the object in a field. Any other value is replaced by an empty object. */
    static ObjectNode objectField(ObjectNode parent, String field) {
        return parent.get(field) instanceof ObjectNode found ? found : parent.putObject(field);
    }

    /** Moves a field, if it is set. */
    static void move(ObjectNode from, String field, ObjectNode to, String newName) {
        JsonNode value = from.remove(field);
        if (value != null && !value.isNull()) {
            to.set(newName, value);
        }
    }
}
