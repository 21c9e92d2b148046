package dev.jolm.catalog.channels;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.CatalogFragment;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import dev.jolm.catalog.files.DocumentField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The document with which the legacy formats name a package and the head of each channel. */
public record LegacyPackageManifest(
        SourceLocation location, String name, String defaultChannel, SortedMap<String, String> heads) {

    /**
     * Reads a document that has a {@code packageName}.
     *
     * @throws InputException if it is malformed
     */
    public static LegacyPackageManifest read(DocumentField document) {
        SortedMap<String, String> heads = new TreeMap<>();
        for (DocumentField channel : document.get("channels").items()) {
            DocumentField name = channel.get("name");
            if (name.rawText().isEmpty()
                    || heads.put(name.rawText(), channel.get("currentCSV").requiredText()) != null) {
                throw name.error("is empty or a duplicate", "give each channel a unique name");
            }
        }
        if (heads.isEmpty()) {
            throw document.get("channels")
                    .error("is missing or empty", "list each channel with its name and currentCSV");
        }
        return new LegacyPackageManifest(
                document.location(),
                document.get("packageName").requiredText(),
                document.get("defaultChannel").rawText(),
                heads);
    }

    /**
     * The parts of the package; empty if no channel's head was found.
     *
     * @param pool the CSVs found next to this document
     * @param shared whether other packages use the same pool
     * @param versionsMayRepeat whether to keep CSVs that have the same version
     */
    public List<CatalogFragment> parts(
            List<BundleWithChannels> pool,
            boolean shared,
            boolean versionsMayRepeat,
            Consumer<CatalogProblem> problems) {
        var warnings = new PackageProblemReporter(name, problems);
        Set<String> reached = reached(pool);
        var packageBundles = new PackageBundles(
                pool.stream()
                        .filter(bundleEntry -> !shared || reached.contains(bundleEntry.name()))
                        .map(bundleEntry -> bundleEntry.inPackage(name))
                        .toList(),
                versionsMayRepeat,
                warnings);
        List<BundleWithChannels> standIns = packageBundles.oldestFirst().stream()
                .filter(bundleEntry -> !reached.contains(bundleEntry.name()))
                .toList();
        List<Channel> channels = new ArrayList<>();
        heads.forEach((channel, head) -> packageBundles
                .named(head)
                .ifPresentOrElse(
                        found -> channels.add(
                                new ChannelGraphBuilder(packageBundles, standIns, warnings).build(channel, found)),
                        () -> problems.accept(CatalogProblem.error(
                                location,
                                name,
                                new MessageWithRemedy(
                                        "the currentCSV " + head + " of channel " + channel + " is missing or invalid",
                                        "add it or name another CSV")))));
        return channels.isEmpty()
                ? List.of()
                : packageBundles.parts(
                        location,
                        channels,
                        defaultAmong(channels, warnings),
                        "name each in the spec.replaces or spec.skips of a newer CSV, or as a currentCSV");
    }

    private Set<String> reached(List<BundleWithChannels> pool) {
        Map<String, Channel.Entry> entries = new HashMap<>();
        pool.forEach(bundleEntry -> entries.put(bundleEntry.name(), bundleEntry.entry()));
        Set<String> reached = new HashSet<>();
        for (String head : heads.values()) {
            for (Channel.Entry entry = entries.remove(head); entry != null; entry = entries.remove(entry.replaces())) {
                reached.add(entry.name());
                reached.addAll(entry.skips());
            }
        }
        return reached;
    }

    private String defaultAmong(List<Channel> channels, PackageProblemReporter warnings) {
        if (channels.stream().anyMatch(channel -> channel.name().equals(defaultChannel))) {
            return defaultChannel;
        }
        String chosen = channels.get(0).name();
        if (channels.size() > 1 || !defaultChannel.isEmpty()) {
            warnings.about(CatalogProblem.Topic.CHANNELS)
                    .warn(
                            location,
                            "defaultChannel names no usable channel, so " + chosen + " is the default",
                            "set it");
        }
        return chosen;
    }
}
