package dev.jolm.engine.resolve;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A catalog's notice about an installed release.
 *
 * @param type the type of its condition
 * @param message the message of its condition, such as {@code olm.package/etcd: use etcd-next}
 */
public record DeprecationNotice(Type type, String message) {
    public enum Type {
        PackageDeprecated,
        ChannelDeprecated,
        BundleDeprecated
    }

    private static final int MAX_LENGTH = 2000;

    /** The notices about an installed release, if it is in the required channel. */
    static List<DeprecationNotice> of(RequirementCandidates candidates, VisibleCatalogs catalogs) {
        PackageRequirement requirement = candidates.requirement();
        String installed = candidates.current().map(CandidateRelease::name).orElse("");
        CatalogPackage found =
                catalogs.find(requirement.catalog(), candidates.packageName()).orElse(null);
        if (found == null) {
            return List.of();
        }
        String channelName = requirement.channel();
        Optional<Channel> channel = found.channel(channelName);
        Bundle bundle = found.bundle(installed).orElse(null);
        if (bundle == null
                || (!channelName.isEmpty()
                        && channel.flatMap(named -> named.entry(installed)).isEmpty())) {
            return List.of();
        }
        return Stream.of(
                        notice(Type.PackageDeprecated, "olm.package/" + found.name(), found.deprecation()),
                        notice(
                                Type.ChannelDeprecated,
                                "olm.channel/" + channelName,
                                channel.map(Channel::deprecation).orElse("")),
                        notice(Type.BundleDeprecated, "olm.bundle/" + installed, bundle.deprecation()))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<DeprecationNotice> notice(Type type, String subject, String text) {
        return text.isEmpty()
                ? Optional.empty()
                : Optional.of(new DeprecationNotice(
                        type,
                        UntrustedTextFormatter.shorten(
                                UntrustedTextFormatter.printable(subject + ": " + text), MAX_LENGTH)));
    }
}
