package dev.jolm.catalog;

import dev.jolm.api.v0.Icon;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One operator with all its releases.
 *
 * @param deprecation the catalog's deprecation notice; empty if there is none
 */
public record CatalogPackage(
        String name,
        String defaultChannel,
        SortedMap<String, Channel> channels,
        Map<String, Bundle> bundles,
        String deprecation,
        Supplier<Display> display) {

    /** The package's user-facing metadata. */
    public record Display(String description, @Nullable Icon icon, List<BundleProperty> properties) {
        public static final Display NONE = new Display("", null);

        public Display(String description, @Nullable Icon icon) {
            this(description, icon, List.of());
        }
    }

    public CatalogPackage withBundles(UnaryOperator<Bundle> change) {
        Map<String, Bundle> changed = new LinkedHashMap<>();
        bundles.forEach((key, bundle) -> changed.put(key, change.apply(bundle)));
        return new CatalogPackage(
                name, defaultChannel, channels, Collections.unmodifiableMap(changed), deprecation, display);
    }

    public Optional<Channel> channel(String channelName) {
        return Optional.ofNullable(channels.get(channelName));
    }

    public Optional<Bundle> bundle(String bundleName) {
        return Optional.ofNullable(bundles.get(bundleName));
    }
}
