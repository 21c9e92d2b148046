package dev.jolm.catalog.edit;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a deprecation notice is about: some channels and releases of a package, or else the package itself. */
public record DeprecationTarget(List<String> channels, List<String> bundles, Optional<VersionPin> versions) {
    /**
     * Sets the notice of each target. An empty message removes it.
     *
     * @throws InputException if a target does not exist
     */
    public CatalogPackage apply(CatalogPackage found, String message) {
        channels.forEach(
                name -> require(found, "channel", name, found.channels().keySet()));
        bundles.forEach(name -> require(found, "bundle", name, found.bundles().keySet()));
        versions.ifPresent(range -> VersionRangeFilter.requireRelease(found, range));
        SortedMap<String, Channel> changed = new TreeMap<>(found.channels());
        changed.replaceAll((name, channel) -> channels.contains(name)
                ? new Channel(name, channel.entries(), message, channel.properties())
                : channel);
        boolean whole = channels.isEmpty() && bundles.isEmpty() && versions.isEmpty();
        return new CatalogPackage(
                        found.name(),
                        found.defaultChannel(),
                        changed,
                        found.bundles(),
                        whole ? message : found.deprecation(),
                        found.display())
                .withBundles(bundle -> includes(bundle) ? bundle.withDeprecation(message) : bundle);
    }

    private boolean includes(Bundle bundle) {
        return bundles.contains(bundle.name())
                || versions.filter(range -> range.contains(bundle.version())).isPresent();
    }

    private static void require(CatalogPackage found, String kind, String name, Set<String> known) {
        if (!known.contains(name)) {
            throw new InputException(
                    "package " + found.name() + " has no " + kind + " " + name,
                    "choose from " + UntrustedTextFormatter.list(known, 10));
        }
    }
}
