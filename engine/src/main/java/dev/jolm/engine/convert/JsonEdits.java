package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Edits trees that may hold anything. */
final class JsonEdits {
    private JsonEdits() {}

    /** The mapping in a field; an empty one takes the place of anything else. */
    static ObjectNode mapping(ObjectNode parent, String field) {
        return parent.get(field) instanceof ObjectNode found ? found : parent.putObject(field);
    }

    /** Gives a field another name, if it has a value. */
    static void move(ObjectNode from, String field, ObjectNode to, String newName) {
        JsonNode value = from.remove(field);
        if (value != null && !value.isNull()) {
            to.set(newName, value);
        }
    }
}
