package dev.jolm.engine.resolve;

import dev.jolm.api.Version;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;

/** A channel entry with its version: a node in the upgrade graph. */
record ChannelNode(Channel.Entry entry, Version version) {
    static List<ChannelNode> in(CatalogPackage found, List<Channel.Entry> entries) {
        return entries.stream()
                .flatMap(entry ->
                        found.bundle(entry.name()).map(bundle -> new ChannelNode(entry, bundle.version())).stream())
                .toList();
    }

    String name() {
        return entry.name();
    }
}
