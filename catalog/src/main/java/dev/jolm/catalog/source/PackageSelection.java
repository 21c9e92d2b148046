package dev.jolm.catalog.source;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.upgrade.VersionPin;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The packages to read; all if there are none.
 *
 * @param ranges the versions to keep, for the packages that are not read whole
 * @param optional whether the sources may have none of a package's chosen releases
 */
public record PackageSelection(Set<String> names, Map<String, VersionPin> ranges, boolean optional) {
    private static final String EVERY = "*";

    public static final PackageSelection ALL = new PackageSelection(Set.of(), Map.of(), false);

    /**
     * Parses items of the form {@code NAME} or {@code NAME@RANGE}. A package that is named twice gets both ranges.
     * The item {@code *} adds all other packages.
     *
     * @throws InputException if a range is malformed
     */
    public static PackageSelection parse(Collection<String> items) {
        Set<String> names = new TreeSet<>();
        Set<String> whole = new HashSet<>();
        Map<String, VersionPin> ranges = new TreeMap<>();
        for (String item : items) {
            String[] parts = item.split("@", 2);
            if (parts.length > 1 && List.of("", EVERY).contains(parts[0])) {
                throw new InputException("\"" + item + "\" names no package", "write PACKAGE@" + parts[1]);
            }
            names.add(parts[0]);
            if (parts.length == 1) {
                whole.add(parts[0]);
            } else {
                ranges.merge(parts[0], range(item, parts[1]), (first, second) -> range(item, first + " || " + second));
            }
        }
        ranges.keySet().removeAll(whole);
        return new PackageSelection(names.contains(EVERY) ? Set.of() : names, ranges, false);
    }

    /** The packages that were named, with or without a range. */
    public Set<String> mentioned() {
        return names.isEmpty() ? ranges.keySet() : names;
    }

    private static VersionPin range(String item, String text) {
        try {
            return VersionPin.parse(text);
        } catch (InputException e) {
            throw new InputException(
                    new MessageWithRemedy(
                            "\"" + item + "\" has neither a version nor a range after the @",
                            e.problem().remedy()),
                    e);
        }
    }
}
