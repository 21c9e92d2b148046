package dev.jolm.registry.grpc;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.Gvk;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.BundleProperty;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;

/** A bundle's entry in one channel. */
record BundleChannelEntry(CatalogPackage owner, Channel channel, Channel.Entry entry) {
    Bundle bundle() {
        return requireNonNull(owner.bundles().get(entry.name()), entry.name());
    }

    boolean supersedes(String bundleName) {
        return !bundleName.isEmpty()
                && (entry.replaces().equals(bundleName) || entry.skips().contains(bundleName));
    }

    boolean provides(Gvk api) {
        return bundle().properties().stream()
                .anyMatch(property -> property.type().equals(BundleProperty.GVK)
                        && property.gvk().equals(api));
    }
}
