package dev.jolm.resolver;

import dev.jolm.catalog.Catalog;
import dev.jolm.model.Key;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that the namespace may use. Pass the same {@link Catalog} instance for as long as the content is the same:
 * its index is built once.
 *
 * @param content null if there is none to be had
 * @param problem why there is none
 */
public record VisibleCatalog(
        Key key, int priority, @Nullable Catalog content, String problem) {
    public static VisibleCatalog of(Key key, int priority, Catalog content) {
        return new VisibleCatalog(key, priority, content, "");
    }

    public static VisibleCatalog unavailable(Key key, int priority, String problem) {
        return new VisibleCatalog(key, priority, null, problem);
    }
}
