package dev.jolm.client.catalog;

import dev.jolm.api.ObjectKey;
import java.util.Comparator;
import java.util.List;

/** A property by which packages can be filtered. */
public enum SearchFacet {
    CATEGORY,
    /** Its values are {@code namespace/name}; a filter may also give the name alone. */
    CATALOG,
    PROVIDER,
    CAPABILITY;

    /** Lowest first. */
    public static final List<String> CAPABILITY_LEVELS =
            List.of("Basic Install", "Seamless Upgrades", "Full Lifecycle", "Deep Insights", "Auto Pilot");

    /**
     * One value of a facet.
     *
     * @param label the text to display
     * @param count how many packages have the value, among those that match the words and the other facets
     */
    public record Count(String value, String label, int count, boolean selected) {}

    List<String> values(PackageSummary found) {
        List<String> values = switch (this) {
            case CATEGORY -> found.categories();
            case CATALOG -> List.of(found.catalog().toString());
            case PROVIDER -> List.of(found.provider());
            case CAPABILITY -> List.of(found.capability());
        };
        return values.stream().filter(value -> !value.isEmpty()).toList();
    }

    boolean selects(String wanted, String value) {
        return wanted.equalsIgnoreCase(value)
                || (this == CATALOG
                        && wanted.equalsIgnoreCase(ObjectKey.parse(value).name()));
    }

    String label(PackageSummary found, String value) {
        return this == CATALOG ? found.catalogDisplayName() : value;
    }

    Comparator<Count> order() {
        Comparator<Count> commonFirst = Comparator.comparingInt(Count::count)
                .reversed()
                .thenComparing(Count::label, String.CASE_INSENSITIVE_ORDER);
        return this == CAPABILITY
                ? Comparator.comparingInt(SearchFacet::level).thenComparing(commonFirst)
                : commonFirst;
    }

    private static int level(Count count) {
        int level = CAPABILITY_LEVELS.indexOf(count.value);
        return level < 0 ? CAPABILITY_LEVELS.size() : level;
    }
}
