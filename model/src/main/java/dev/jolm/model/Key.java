package dev.jolm.model;

import com.fasterxml.jackson.databind.JsonNode;

/** Names an object within its kind. The namespace is empty for cluster-scoped objects. */
public record Key(String namespace, String name) implements Comparable<Key> {
    public static Key cluster(String name) {
        return new Key("", name);
    }

    /** Reads a reference that has the fields {@code namespace} and {@code name}. */
    public static Key of(JsonNode reference) {
        return new Key(
                reference.path("namespace").asText(), reference.path("name").asText());
    }

    /** The inverse of {@link #toString()}. */
    public static Key parse(String text) {
        int slash = text.indexOf('/');
        return slash < 0 ? cluster(text) : new Key(text.substring(0, slash), text.substring(slash + 1));
    }

    @Override
    public int compareTo(Key other) {
        int order = namespace.compareTo(other.namespace);
        return order != 0 ? order : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return namespace.isEmpty() ? name : namespace + "/" + name;
    }
}
