package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The releases available to one requirement: those in its catalog and those in its history. */
final class AvailableReleases {
    private final PackageRequirement requirement;
    private final CatalogPackage found;
    private final VisibleCatalogs catalogs;
    private final Set<String> abandoned;

    AvailableReleases(PackageRequirement requirement, CatalogPackage found, VisibleCatalogs catalogs) {
        this(requirement, found, catalogs, Set.of());
    }

    private AvailableReleases(
            PackageRequirement requirement, CatalogPackage found, VisibleCatalogs catalogs, Set<String> passedOver) {
        this.requirement = requirement;
        this.found = found;
        this.catalogs = catalogs;
        this.abandoned = Stream.concat(
                        requirement.history().abandoned().stream().map(Bundle::name), passedOver.stream())
                .collect(toSet());
    }

    /** A copy in which the uninstallable releases count as abandoned, so that their successors take their place. */
    AvailableReleases withoutUninstallable() {
        return new AvailableReleases(
                requirement, found, catalogs, requirement.shortcuts().uninstallable());
    }

    PackageRequirement requirement() {
        return requirement;
    }

    CatalogPackage found() {
        return found;
    }

    Set<String> abandoned() {
        return abandoned;
    }

    /** The channels that it may follow, best first; at least one. */
    List<Channel> channels() {
        String named = requirement.channel();
        List<Channel> allowed = named.isEmpty()
                ? BundleConstraintIndex.channelsInOrder(found)
                : found.channel(named).stream().toList();
        if (allowed.isEmpty()) {
            throw new InputException("there is no channel");
        }
        return allowed;
    }

    Optional<VisibleCatalogs.Offer> named(String bundleName) {
        return channels().stream()
                .flatMap(channel ->
                        offered(
                                channel,
                                ChannelNode.in(
                                        found,
                                        channel.entry(bundleName).stream().toList()))
                                .stream())
                .findFirst();
    }

    List<VisibleCatalogs.Offer> offered(Channel channel, List<ChannelNode> nodes) {
        return nodes.stream()
                .flatMap(node -> BundleConstraintIndex.Listing.of(found, channel, node.entry()).stream())
                .map(listing -> catalogs.offer(requirement.catalog(), listing))
                .toList();
    }

    List<VisibleCatalogs.Offer> withoutAbandoned(List<VisibleCatalogs.Offer> some) {
        return some.stream()
                .filter(offer -> !abandoned.contains(offer.release().name()))
                .toList();
    }

    /** The releases that match a pin, newest first: those in the channel and those that were installed before. */
    List<VisibleCatalogs.Offer> inside(PinnedChannel pinned, VersionPin pin) {
        Stream<VisibleCatalogs.Offer> remembered = succeeded()
                .filter(earlier -> pin.contains(earlier.version()))
                .flatMap(earlier -> fromHistory(pinned.channel(), earlier.name()).stream());
        Set<String> seen = new HashSet<>();
        return Stream.concat(offered(pinned.channel(), pinned.inside()).stream(), remembered)
                .filter(offer -> seen.add(offer.release().name()))
                .sorted(comparing(VisibleCatalogs.Offer::version).reversed())
                .toList();
    }

    /** A previously installed release, from whichever channel has it now, or by its image digest if none does. */
    Optional<VisibleCatalogs.Offer> fromHistory(Channel channel, String name) {
        return found.bundle(name)
                .or(() -> succeeded()
                        .filter(earlier ->
                                earlier.name().equals(name) && !earlier.image().isEmpty())
                        .findFirst())
                .map(bundle -> catalogs.offer(requirement.catalog(), listing(channel, bundle)));
    }

    Stream<Bundle> succeeded() {
        return requirement.history().succeeded().stream();
    }

    private static BundleConstraintIndex.Listing listing(Channel channel, Bundle bundle) {
        return new BundleConstraintIndex.Listing(
                bundle, channel.name(), new Channel.Entry(bundle.name(), "", List.of(), ""), false);
    }
}
