package dev.jolm.api;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads the phases and reasons in a status as enums. Status records keep the text, so that a value which another
 * controller wrote still binds, and is shown and written back unchanged.
 */
public final class EnumNames {
    private EnumNames() {}

    /** Empty if the enum has no constant of this name. */
    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String name) {
        return Stream.of(type.getEnumConstants())
                .filter(value -> value.name().equals(name))
                .findFirst();
    }
}
