package dev.jolm.api;

import com.fasterxml.jackson.databind.JsonNode;

/** Names an object within its kind. The namespace is empty for cluster-scoped objects. */
public record ObjectKey(String namespace, String name) implements Comparable<ObjectKey> {
    public static ObjectKey cluster(String name) {
        return new ObjectKey("", name);
    }

    /** Reads a reference that has the fields {@code namespace} and {@code name}. */
    public static ObjectKey of(JsonNode reference) {
        return new ObjectKey(
                reference.path("namespace").asText(), reference.path("name").asText());
    }

    /** The inverse of {@link #toString()}. */
    public static ObjectKey parse(String text) {
        int slash = text.indexOf('/');
        return slash < 0 ? cluster(text) : new ObjectKey(text.substring(0, slash), text.substring(slash + 1));
    }

    @Override
    public int compareTo(ObjectKey other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
