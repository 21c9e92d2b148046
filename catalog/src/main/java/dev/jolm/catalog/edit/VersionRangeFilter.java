package dev.jolm.catalog.edit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.InputException;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Cuts a package down to the releases in a range. Each channel that remains has one head, which all its releases reach. */
public final class VersionRangeFilter {
    private final PackageEditor editor;
    private final VersionPin range;

    public VersionRangeFilter(PackageEditor editor, VersionPin range) {
        this.editor = editor;
        this.range = range;
    }

    public boolean keepsNothing() {
        return editor.bundles.values().stream().map(Bundle::version).noneMatch(range::contains);
    }

    /**
     * Returns the bundles that it removed.
     *
     * @throws InputException if no release is in the range
     */
    public List<Bundle> apply() {
        CatalogPackage original = editor.original();
        List<Bundle> removed = original.bundles().values().stream()
                .filter(bundle -> !range.contains(bundle.version()))
                .toList();
        requireRelease(original, range);
        removed.forEach(bundle -> editor.bundles.remove(bundle.name()));
        original.channels().values().forEach(this::cut);
        if (!editor.channels.containsKey(editor.defaultChannel)) {
            chooseDefaultChannel();
        }
        return removed;
    }

    static void requireRelease(CatalogPackage found, VersionPin range) {
        List<Version> versions = found.bundles().values().stream()
                .sorted(Bundle.ORDER.reversed())
                .map(Bundle::version)
                .toList();
        if (versions.stream().noneMatch(range::contains)) {
            throw new InputException(
                    "package " + found.name() + " has no release in \"" + range + "\"",
                    "its versions are " + UntrustedTextFormatter.list(versions, 10));
        }
    }

    private void cut(Channel original) {
        ChannelEditor channel = editor.edit(original.name());
        if (!channel.names().retainAll(editor.bundles.keySet())) {
            return;
        }
        if (channel.names().isEmpty()) {
            editor.channels.remove(original.name());
            return;
        }
        List<String> chain = new ArrayList<>(channel.originalChain());
        chain.retainAll(channel.names());
        if (!channel.names().contains(original.head().name())) {
            chain.addAll(0, newerThan(chain, channel));
        }
        Channel result = channel.link(chain);
        editor.channels.put(original.name(), result);
        warnOfNewUpgrades(original, result);
    }

    /** The releases above the chain that only removed ones skipped, newest first. They become installable. */
    private static List<String> newerThan(List<String> chain, ChannelEditor channel) {
        Set<String> placed = new HashSet<>(chain);
        placed.addAll(channel.skippedBy(chain));
        List<String> newer = new ArrayList<>();
        for (String name :
                channel.names().stream().sorted(channel.age().reversed()).toList()) {
            if (channel.position(name, chain) == 0 && placed.add(name)) {
                newer.add(name);
                placed.addAll(channel.entry(name).skips());
            }
        }
        return newer;
    }

    private void warnOfNewUpgrades(Channel before, Channel after) {
        Set<List<String>> offered = UpgradeGraph.of(editor.original(), before).edges().stream()
                .map(edge -> List.of(edge.from(), edge.to()))
                .collect(toSet());
        List<String> added = UpgradeGraph.of(editor.original(), after).edges().stream()
                .filter(edge -> !offered.contains(List.of(edge.from(), edge.to())))
                .map(edge -> edge.from() + " to " + edge.to())
                .toList();
        if (!added.isEmpty()) {
            editor.problems()
                    .warn(
                            editor.locationOf(after.name()),
                            "to stay connected within \"" + range + "\", channel " + after.name()
                                    + " gains upgrades that its author did not declare: "
                                    + UntrustedTextFormatter.list(added, 3),
                            "test them, or widen the range");
        }
    }

    /** Prefers a channel that is not deprecated, then one called stable, then the one with the newest head. */
    private void chooseDefaultChannel() {
        Channel chosen = editor.channels.values().stream()
                .max(Comparator.comparing(
                                (Channel channel) -> channel.deprecation().isEmpty())
                        .thenComparing(channel -> channel.name().startsWith("stable"))
                        .thenComparing(
                                channel -> requireNonNull(
                                        editor.bundles.get(channel.head().name())),
                                Bundle.ORDER))
                .orElseThrow();
        editor.problems()
                .warn(
                        editor.location(),
                        "the default channel " + editor.defaultChannel + " has no release in \"" + range + "\", so "
                                + chosen.name() + " is the default",
                        "widen the range to keep it");
        editor.defaultChannel = chosen.name();
    }
}
