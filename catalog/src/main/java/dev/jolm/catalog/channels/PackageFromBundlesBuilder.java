package dev.jolm.catalog.channels;

import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a package from registry+v1 bundles, each of which names its channels. */
public final class PackageFromBundlesBuilder {
    private static final String FALLBACK_CHANNEL = "stable";

    private final SourceLocation location;
    private final PackageBundles packageBundles;
    private final UpgradeGraphMode mode;
    private final PackageProblemReporter warnings;

    private PackageFromBundlesBuilder(
            SourceLocation location,
            PackageBundles packageBundles,
            UpgradeGraphMode mode,
            PackageProblemReporter warnings) {
        this.location = location;
        this.packageBundles = packageBundles;
        this.warnings = warnings;
        boolean declaresEdges = packageBundles.oldestFirst().stream()
                .anyMatch(bundleEntry -> !bundleEntry.entry().replaces().isEmpty()
                        || !bundleEntry.entry().skips().isEmpty());
        this.mode = mode != UpgradeGraphMode.AUTO
                ? mode
                : declaresEdges ? UpgradeGraphMode.REPLACES : UpgradeGraphMode.SEMVER;
    }

    /** The parts of the package; none if no bundle is usable. */
    public static List<CatalogFragment> parts(
            SourceLocation location,
            List<BundleWithChannels> found,
            UpgradeGraphMode mode,
            PackageProblemReporter warnings) {
        var packageBundles = new PackageBundles(found, warnings);
        return packageBundles.oldestFirst().isEmpty()
                ? List.of()
                : new PackageFromBundlesBuilder(location, packageBundles, mode, warnings).parts();
    }

    private List<CatalogFragment> parts() {
        NavigableMap<String, List<BundleWithChannels>> members = members();
        List<Channel> channels = members.entrySet().stream()
                .map(listed -> channel(listed.getKey(), listed.getValue()))
                .toList();
        String remedy = mode == UpgradeGraphMode.REPLACES
                ? "name each in the spec.replaces or spec.skips of a newer CSV, or use the channel mode semver"
                : "set their annotation channels.v1";
        return packageBundles.parts(location, channels, defaultChannel(members), remedy);
    }

    private NavigableMap<String, List<BundleWithChannels>> members() {
        NavigableMap<String, List<BundleWithChannels>> members = new TreeMap<>();
        for (BundleWithChannels bundleEntry : packageBundles.oldestFirst()) {
            List<String> channels = bundleEntry.channels().isEmpty()
                            && !bundleEntry.defaultChannel().isEmpty()
                    ? List.of(bundleEntry.defaultChannel())
                    : bundleEntry.channels();
            channels.forEach(name ->
                    members.computeIfAbsent(name, unused -> new ArrayList<>()).add(bundleEntry));
        }
        if (members.isEmpty()) {
            warnings.about(CatalogProblem.Topic.CHANNELS)
                    .warn(
                            location,
                            "no bundle names a channel, so all are in " + FALLBACK_CHANNEL,
                            "set the annotation channels.v1");
            members.put(FALLBACK_CHANNEL, packageBundles.oldestFirst());
        }
        return members;
    }

    private Channel channel(String name, List<BundleWithChannels> members) {
        if (mode == UpgradeGraphMode.REPLACES) {
            return new ChannelGraphBuilder(packageBundles, members, warnings)
                    .build(name, members.get(members.size() - 1));
        }
        warnOfEqualVersions(members);
        List<List<BundleWithChannels>> steps =
                mode == UpgradeGraphMode.SEMVER ? members.stream().map(List::of).toList() : byMinor(members);
        List<Channel.Entry> entries = new ArrayList<>();
        String previous = "";
        for (List<BundleWithChannels> step : steps) {
            List<String> names = step.stream().map(BundleWithChannels::name).toList();
            for (int i = 0; i < step.size(); i++) {
                entries.add(new Channel.Entry(
                        names.get(i),
                        i == step.size() - 1 ? previous : "",
                        names.subList(0, i),
                        step.get(i).entry().skipRange()));
            }
            previous = names.get(names.size() - 1);
        }
        return new Channel(name, List.copyOf(entries), "");
    }

    /** Splits releases, oldest first, into those of each minor version. */
    static List<List<BundleWithChannels>> byMinor(List<BundleWithChannels> oldestFirst) {
        return List.copyOf(oldestFirst.stream()
                .collect(Collectors.groupingBy(
                        bundleEntry -> List.of(
                                bundleEntry.version().major(),
                                bundleEntry.version().minor()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private void warnOfEqualVersions(List<BundleWithChannels> members) {
        for (int i = 1; i < members.size(); i++) {
            BundleWithChannels lower = members.get(i - 1);
            BundleWithChannels higher = members.get(i);
            if (lower.version().compareTo(higher.version()) == 0
                    && !lower.version().equals(higher.version())) {
                warnings.warn(
                        higher.location(),
                        "versions " + lower.version() + " and " + higher.version()
                                + " differ only in build metadata and are ordered as shown",
                        "give each its own version");
            }
        }
    }

    private String defaultChannel(NavigableMap<String, List<BundleWithChannels>> members) {
        List<BundleWithChannels> newestFirst = packageBundles.oldestFirst().stream()
                .sorted(BundleWithChannels.ORDER.reversed())
                .toList();
        List<BundleWithChannels> naming = newestFirst.stream()
                .filter(bundleEntry -> !bundleEntry.defaultChannel().isEmpty())
                .toList();
        if (naming.isEmpty() && members.size() == 1) {
            return members.firstKey();
        }
        List<BundleWithChannels> fallbackOrder =
                mode == UpgradeGraphMode.REPLACES ? newestFirst : packageBundles.oldestFirst();
        String chosen = Stream.concat(
                        naming.stream().map(BundleWithChannels::defaultChannel),
                        fallbackOrder.stream()
                                .flatMap(bundleEntry ->
                                        bundleEntry.channels().stream().sorted()))
                .filter(members::containsKey)
                .findFirst()
                .orElseThrow();
        if (naming.isEmpty() || !naming.get(0).defaultChannel().equals(chosen)) {
            String problem = naming.isEmpty()
                    ? "no bundle names a default channel"
                    : "no bundle is in the default channel " + naming.get(0).defaultChannel();
            warnings.about(CatalogProblem.Topic.CHANNELS)
                    .warn(
                            location,
                            problem + ", so " + chosen + " is the default",
                            "set the annotation channel.default.v1 of the newest bundle");
        }
        return chosen;
    }
}
