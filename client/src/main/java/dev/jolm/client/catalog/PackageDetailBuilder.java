package dev.jolm.client.catalog;

import static java.util.Comparator.comparing;

import dev.jolm.api.InputException;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.packages.CsvDescription;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.api.packages.PackageReleasesResponse;
import dev.jolm.api.packages.PackageReleasesResponse.Offer;
import dev.jolm.api.v0.CsvExamples;
import dev.jolm.api.v0.InstallMode;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds a {@link PackageDetail} from package API responses. */
final class PackageDetailBuilder {
    private final PackageManifest manifest;
    private final PackageSummary summary;
    private final PackageManifest.Channel channel;
    private final PackageManifest.Entry entry;

    /** @throws InputException if the package has no such channel or version */
    PackageDetailBuilder(PackageManifest manifest, PackageSummary summary, PackageReleaseQuery choice) {
        this.manifest = manifest;
        this.summary = summary;
        List<PackageManifest.Channel> candidates = channels(choice.channel());
        this.channel = candidates.stream()
                .filter(one -> entry(one, choice.version()).isPresent())
                .findFirst()
                .orElseThrow(() -> noSuchVersion(choice, candidates.get(0)));
        this.entry = entry(channel, choice.version()).orElseThrow();
    }

    String release() {
        return entry.name();
    }

    /** {@code releases} is empty with upstream's package API, or if the caller cannot get that subresource. */
    PackageDetail with(
            Optional<PackageReleasesResponse> releases, List<ObjectKey> otherCatalogs, List<String> earlierNotes) {
        List<String> notes = new ArrayList<>(earlierNotes);
        Optional<PackageReleasesResponse.Contents> contents = releases.map(PackageReleasesResponse::contents);
        contents.filter(found -> !found.problem().isEmpty())
                .ifPresent(found -> notes.add("the permissions are unknown: " + found.problem()));
        if (contents.isEmpty() && !entry.name().equals(channel.currentCSV())) {
            notes.add("the description and the APIs are from " + channel.currentCSV());
        }
        CsvDescription about =
                contents.map(PackageReleasesResponse.Contents::description).orElse(channel.currentCSVDesc());
        Map<String, Offer> offers = new HashMap<>();
        releases.ifPresent(found -> found.releases().forEach(offer -> offers.put(offer.name(), offer)));
        return new PackageDetail(
                PackageSummary.of(manifest, summary.defaultChannel(), about),
                manifest.status().channels().stream()
                        .map(one -> channel(one, offers, releases))
                        .toList(),
                channel.name(),
                offer(entry, offers),
                about.description(),
                about.maturity(),
                about.links(),
                about.maintainers(),
                apis(about),
                List.copyOf(InstallMode.supported(about.installModes())),
                about.minKubeVersion(),
                CsvAnnotationParser.suggestedNamespace(about.annotations()),
                about.relatedImages(),
                CsvExamples.in(about.annotations()),
                contents.filter(found -> found.problem().isEmpty())
                        .map(found -> new PackageDetail.Permissions(found.permissions(), found.clusterPermissions()))
                        .orElse(null),
                otherCatalogs,
                List.copyOf(notes));
    }

    /** The named channel or, if the name is empty, all channels with the default first. */
    private List<PackageManifest.Channel> channels(String name) {
        if (name.isEmpty()) {
            return manifest.status().channels().stream()
                    .sorted(comparing(one -> !one.name().equals(summary.defaultChannel())))
                    .toList();
        }
        return List.of(manifest.status()
                .channel(name)
                .orElseThrow(() -> new InputException("package " + manifest.name() + " has no channel " + name
                        + "; it has " + UntrustedTextFormatter.list(summary.channels(), 20))));
    }

    private static Optional<PackageManifest.Entry> entry(PackageManifest.Channel channel, String version) {
        var head = new PackageManifest.Entry(
                channel.currentCSV(), channel.currentCSVDesc().version(), null);
        String wanted = version.isEmpty() ? head.name() : version;
        return Stream.concat(channel.entries().stream(), Stream.of(head))
                .filter(one ->
                        List.of(one.name(), one.version(), "v" + one.version()).contains(wanted))
                .findFirst();
    }

    private InputException noSuchVersion(PackageReleaseQuery choice, PackageManifest.Channel preferred) {
        return new InputException("package " + manifest.name() + " has no version " + choice.version()
                + (choice.channel().isEmpty() ? "" : " in channel " + choice.channel()) + "; channel "
                + preferred.name()
                + " has "
                + UntrustedTextFormatter.list(
                        preferred.entries().stream()
                                .map(PackageManifest.Entry::version)
                                .toList(),
                        10));
    }

    private PackageDetail.ChannelDetail channel(
            PackageManifest.Channel listed, Map<String, Offer> offers, Optional<PackageReleasesResponse> releases) {
        return new PackageDetail.ChannelDetail(
                listed.name(),
                listed.name().equals(summary.defaultChannel()),
                listed.currentCSV(),
                listed.currentCSVDesc().version(),
                PackageManifest.Deprecation.notice(listed.deprecation()),
                listed.entries().stream().map(one -> offer(one, offers)).toList(),
                releases.stream()
                        .flatMap(found -> found.channels().stream())
                        .filter(graph -> graph.name().equals(listed.name()))
                        .findFirst()
                        .map(graph -> graph(graph, offers.values()))
                        .orElseGet(() -> withoutEdges(listed)));
    }

    private static Offer offer(PackageManifest.Entry listed, Map<String, Offer> offers) {
        String notice = PackageManifest.Deprecation.notice(listed.deprecation());
        return offers.getOrDefault(
                listed.name(),
                new Offer(listed.name(), listed.version(), "", List.of(), List.of(), "", List.of(), notice));
    }

    private UpgradeGraph graph(PackageReleasesResponse.Graph graph, Collection<Offer> offers) {
        Map<String, Bundle> bundles = new HashMap<>();
        for (Offer offer : offers) {
            Version version = Version.tolerant(offer.version()).orElse(Version.ZERO);
            bundles.put(
                    offer.name(),
                    new Bundle(
                            offer.name(),
                            manifest.name(),
                            version,
                            "",
                            List.of(),
                            null,
                            "",
                            () -> Bundle.Details.NONE));
        }
        List<Channel.Entry> entries = graph.entries().stream()
                .map(node -> new Channel.Entry(node.name(), node.replaces(), node.skips(), node.skipRange()))
                .toList();
        return UpgradeGraph.of(
                new CatalogPackage(
                        manifest.name(),
                        summary.defaultChannel(),
                        new TreeMap<>(),
                        bundles,
                        "",
                        () -> CatalogPackage.Display.NONE),
                new Channel(graph.name(), entries, ""));
    }

    private UpgradeGraph withoutEdges(PackageManifest.Channel listed) {
        List<UpgradeGraph.Node> nodes = listed.entries().stream()
                .map(one -> new UpgradeGraph.Node(
                        one.name(),
                        one.name().equals(listed.currentCSV()) ? UpgradeGraph.Role.HEAD : UpgradeGraph.Role.MEMBER))
                .toList();
        return new UpgradeGraph(manifest.name() + " / " + listed.name(), nodes, List.of());
    }

    private static List<PackageDetail.ProvidedApi> apis(CsvDescription about) {
        List<String> internal = CsvAnnotationParser.internalObjects(about.annotations());
        return about.ownedApis().stream()
                .map(api -> new PackageDetail.ProvidedApi(
                        api.gvk(),
                        api.displayName().isBlank() ? api.kind() : api.displayName(),
                        api.description(),
                        internal.contains(api.name())))
                .distinct()
                .toList();
    }
}
