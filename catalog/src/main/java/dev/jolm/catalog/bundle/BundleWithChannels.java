package dev.jolm.catalog.bundle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.Comparator;
import java.util.List;
import java.util.function.Supplier;

/**
 * A bundle's catalog entry, with the upgrade edges and channels that the bundle declares.
 *
 * @param location the location of its CSV
 * @param entry the edges that its CSV declares
 * @param defaultChannel empty if it declares none
 */
public record BundleWithChannels(
        Bundle bundle,
        SourceLocation location,
        Channel.Entry entry,
        List<String> channels,
        String defaultChannel,
        Supplier<CatalogPackage.Display> display) {

    public static final Comparator<BundleWithChannels> ORDER =
            Comparator.comparing(BundleWithChannels::bundle, Bundle.ORDER);

    public String name() {
        return bundle.name();
    }

    public Version version() {
        return bundle.version();
    }

    /** In the legacy formats a CSV does not name its package. It belongs to the package whose channel reaches it. */
    public BundleWithChannels inPackage(String packageName) {
        List<BundleProperty> properties = bundle.properties().stream()
                .map(property -> property.type().equals(BundleProperty.PACKAGE)
                        ? new BundleProperty(
                                BundleProperty.PACKAGE,
                                property.value().<ObjectNode>deepCopy().put("packageName", packageName))
                        : property)
                .toList();
        var moved = new Bundle(
                name(), packageName, version(), bundle.image(), properties, bundle.needs(), "", bundle.details());
        return new BundleWithChannels(moved, location, entry, channels, defaultChannel, display);
    }
}
