package dev.jolm.registry.grpc;

import dev.jolm.api.Gvk;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Catalog;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The queries that the API supports. A missing result is a {@code NOT_FOUND} status. */
final class CatalogQueries {
    private final Catalog catalog;

    CatalogQueries(Catalog catalog) {
        this.catalog = catalog;
    }

    Collection<String> packageNames() {
        return catalog.packages().keySet();
    }

    CatalogPackage find(String packageName) {
        return catalog.find(packageName)
                .orElseThrow(() -> notFound("the catalog has no package \"" + packageName + "\""));
    }

    List<BundleChannelEntry> all() {
        return catalog.packages().values().stream()
                .flatMap(owner -> owner.channels().values().stream().flatMap(channel -> listings(owner, channel)))
                .toList();
    }

    BundleChannelEntry head(String packageName, String channelName) {
        CatalogPackage owner = find(packageName);
        return head(owner, channel(owner, channelName));
    }

    BundleChannelEntry entry(String packageName, String channelName, String bundleName) {
        CatalogPackage owner = find(packageName);
        Channel channel = channel(owner, channelName);
        return channel.entry(bundleName)
                .map(entry -> new BundleChannelEntry(owner, channel, entry))
                .orElseThrow(() -> notFound("channel " + channelName + " of package " + packageName
                        + " has no bundle \"" + bundleName + "\""));
    }

    /** Of the entries of one channel that replace or skip a bundle, the nearest to the head. */
    BundleChannelEntry successor(String packageName, String channelName, String bundleName) {
        CatalogPackage owner = find(packageName);
        Channel channel = channel(owner, channelName);
        Stream<BundleChannelEntry> headFirst =
                channel.chain().stream().map(entry -> new BundleChannelEntry(owner, channel, entry));
        return Stream.concat(headFirst, listings(owner, channel))
                .filter(channelEntry -> channelEntry.supersedes(bundleName))
                .findFirst()
                .orElseThrow(() -> notFound("nothing in channel " + channelName + " of package " + packageName
                        + " replaces or skips \"" + bundleName + "\""));
    }

    List<BundleChannelEntry> successors(String bundleName) {
        return some(
                all().stream().filter(channelEntry -> channelEntry.supersedes(bundleName)),
                "nothing in the catalog replaces or skips \"" + bundleName + "\"");
    }

    List<BundleChannelEntry> providers(Gvk api) {
        return some(all().stream().filter(channelEntry -> channelEntry.provides(api)), "no bundle provides " + api);
    }

    List<BundleChannelEntry> providingHeads(Gvk api) {
        Stream<BundleChannelEntry> heads = catalog.packages().values().stream()
                .flatMap(owner -> owner.channels().values().stream().map(channel -> head(owner, channel)));
        return some(heads.filter(channelEntry -> channelEntry.provides(api)), "no channel's head provides " + api);
    }

    BundleChannelEntry defaultProvider(Gvk api) {
        return catalog.packages().values().stream()
                .flatMap(owner -> owner.channel(owner.defaultChannel()).map(channel -> head(owner, channel)).stream())
                .filter(channelEntry -> channelEntry.provides(api))
                .findFirst()
                .orElseThrow(() -> notFound("no default channel's head provides " + api));
    }

    private static Channel channel(CatalogPackage owner, String name) {
        return owner.channel(name)
                .orElseThrow(() -> notFound("package " + owner.name() + " has no channel \"" + name + "\"; it has "
                        + UntrustedTextFormatter.list(owner.channels().keySet(), 10)));
    }

    private static BundleChannelEntry head(CatalogPackage owner, Channel channel) {
        return new BundleChannelEntry(owner, channel, channel.head());
    }

    private static Stream<BundleChannelEntry> listings(CatalogPackage owner, Channel channel) {
        return channel.entries().stream().map(entry -> new BundleChannelEntry(owner, channel, entry));
    }

    private static List<BundleChannelEntry> some(Stream<BundleChannelEntry> found, String otherwise) {
        List<BundleChannelEntry> listings = found.toList();
        if (listings.isEmpty()) {
            throw notFound(otherwise);
        }
        return listings;
    }

    private static StatusRuntimeException notFound(String what) {
        return Status.NOT_FOUND
                .withDescription(UntrustedTextFormatter.shorten(what, 1000))
                .asRuntimeException();
    }
}
