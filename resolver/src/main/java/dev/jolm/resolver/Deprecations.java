package dev.jolm.resolver;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.model.Text;
import dev.jolm.model.api.Subscription;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the notices of a catalog about an installed release, if it is in the subscribed channel. */
final class Deprecations {
    private static final int MAX_LENGTH = 2000;

    private Deprecations() {}

    static List<Deprecation> of(Demand demand, Offers offers) {
        Subscription subscription = demand.subscription();
        String installed = demand.current().map(Release::name).orElse("");
        CatalogPackage found =
                offers.find(subscription.catalog(), demand.packageName()).orElse(null);
        if (found == null) {
            return List.of();
        }
        String channelName = subscription.spec().channel();
        Optional<Channel> channel = found.channel(channelName);
        Bundle bundle = found.bundle(installed).orElse(null);
        if (bundle == null
                || (!channelName.isEmpty()
                        && channel.flatMap(named -> named.entry(installed)).isEmpty())) {
            return List.of();
        }
        return Stream.of(
                        notice(Deprecation.Type.PackageDeprecated, "olm.package/" + found.name(), found.deprecation()),
                        notice(
                                Deprecation.Type.ChannelDeprecated,
                                "olm.channel/" + channelName,
                                channel.map(Channel::deprecation).orElse("")),
                        notice(Deprecation.Type.BundleDeprecated, "olm.bundle/" + installed, bundle.deprecation()))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<Deprecation> notice(Deprecation.Type type, String subject, String text) {
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(new Deprecation(type, Text.shorten(Text.printable(subject + ": " + text), MAX_LENGTH)));
    }
}
