package dev.jolm.api;

import java.util.Optional;
import java.util.stream.Stream;

/**
 * Parses status phases and reasons as enums. Status records keep them as strings, so that an unknown value from another
 * controller is still read, shown and written back unchanged.
 */
public final class StatusEnumParser {
    private StatusEnumParser() {}

    /** Empty if the enum has no constant of this name. */
    public static <E extends Enum<E>> Optional<E> parse(Class<E> type, String name) {
        return Stream.of(type.getEnumConstants())
                .filter(value -> value.name().equals(name))
                .findFirst();
    }
}
