package dev.jolm.engine.create;

import dev.jolm.api.Resource;
import dev.jolm.api.WildcardMatcher;

/** {@code KIND} or {@code KIND/NAME}, where the name can contain {@code *}. */
public record ObjectPattern(String kind, String name) {
    public static ObjectPattern parse(String text) {
        String[] parts = text.split("/", 2);
        return new ObjectPattern(parts[0], parts.length == 1 ? "*" : parts[1]);
    }

    /** The pattern for one object, which is also how messages name it. */
    static String of(Resource object) {
        return object.kind() + "/" + object.name();
    }

    boolean matches(Resource object) {
        return kind.equalsIgnoreCase(object.kind()) && WildcardMatcher.matches(name, object.name());
    }

    @Override
    public String toString() {
        return name.equals("*") ? kind : kind + "/" + name;
    }
}
