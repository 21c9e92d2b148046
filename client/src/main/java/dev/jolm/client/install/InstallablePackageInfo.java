package dev.jolm.client.install;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.Labels;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.client.catalog.PackageApiClient;
import dev.jolm.client.catalog.PackageDetail;
import dev.jolm.client.catalog.PackageReleaseQuery;
import dev.jolm.kube.KubeClient;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/**
 * What an install needs to know about a package in one channel of one catalog.
 *
 * @param release the newest release that the request allows
 * @param modes the supported install modes
 * @param suggested the suggested namespace; empty if none
 */
record InstallablePackageInfo(
        ObjectKey catalog, String channel, String release, Set<InstallMode> modes, String suggested) {
    private static final int MAX_LISTED = 12;

    /** @throws InputException with a hint, if no such package, channel or version is available in the namespace */
    static InstallablePackageInfo find(KubeClient kube, String namespace, InstallRequest request) {
        var packageClient = new PackageApiClient(kube);
        PackageReleaseQuery choice =
                PackageReleaseQuery.of(namespace, request.packageName()).from(request.catalog());
        PackageDetail head = packageClient.show(choice.at(request.channel(), ""));
        if (request.version().isEmpty()) {
            return of(head);
        }
        VersionPin pin = VersionPin.parse(request.version());
        List<PackageDetail.ChannelDetail> channels = head.channels().stream()
                .filter(channel -> request.channel().isEmpty() || channel.name().equals(request.channel()))
                .sorted(comparing(channel -> !channel.isDefault()))
                .toList();
        for (PackageDetail.ChannelDetail channel : channels) {
            for (PackageReleasesResponse.Offer release : channel.releases()) {
                if (Version.tolerant(release.version()).filter(pin::contains).isPresent()) {
                    return of(packageClient.show(choice.at(channel.name(), release.name())));
                }
            }
        }
        throw new InputException(
                request.packageName() + " has no version " + pin + "; channel " + head.channel() + " has "
                        + UntrustedTextFormatter.list(
                                head.chosenChannel().releases().stream()
                                        .map(PackageReleasesResponse.Offer::version)
                                        .toList(),
                                MAX_LISTED));
    }

    /** The suggested namespace, or one named after the package if that is invalid or reserved by Kubernetes. */
    static String namespace(String packageName, String suggested) {
        return InstallNamespace.isName(suggested) && !suggested.startsWith("kube-")
                ? suggested
                : Labels.value(packageName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"));
    }

    private static InstallablePackageInfo of(PackageDetail detail) {
        return new InstallablePackageInfo(
                detail.summary().catalog(),
                detail.channel(),
                detail.release().name(),
                new TreeSet<>(detail.installModes()),
                detail.suggestedNamespace());
    }
}
