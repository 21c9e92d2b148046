package dev.jolm.engine.resolve;

import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A catalog that the namespace may use. Pass the same {@link Catalog} instance while the content is unchanged, so that
 * its index is built only once.
 *
 * @param content null if the catalog is unavailable
 * @param problem why it is unavailable
 */
public record VisibleCatalog(
        ObjectKey key, long priority, @Nullable Catalog content, String problem) {
    public static VisibleCatalog of(ObjectKey key, long priority, Catalog content) {
        return new VisibleCatalog(key, priority, content, "");
    }

    public static VisibleCatalog unavailable(ObjectKey key, long priority, String problem) {
        return new VisibleCatalog(key, priority, null, problem);
    }

    public Optional<CatalogPackage> find(String packageName) {
        return content == null ? Optional.empty() : content.find(packageName);
    }

    String describeProblem() {
        return "Catalog " + key + " cannot be read: "
                + ConflictExplanation.withPeriod(UntrustedTextFormatter.shorten(problem, 500));
    }
}
