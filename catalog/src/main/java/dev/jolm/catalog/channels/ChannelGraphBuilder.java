package dev.jolm.catalog.channels;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.Channel;
import dev.jolm.catalog.bundle.BundleWithChannels;
import dev.jolm.catalog.fbc.PackageProblemReporter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Builds a channel from the edges that CSVs declare, repairing those that would make it invalid. */
final class ChannelGraphBuilder {
    private final PackageBundles packageBundles;
    private final List<BundleWithChannels> substitutes;
    private final PackageProblemReporter warnings;
    private final Map<String, Channel.Entry> entries = new LinkedHashMap<>();

    /** @param standIns the bundles that may substitute for a missing {@code replaces} target */
    ChannelGraphBuilder(
            PackageBundles packageBundles, List<BundleWithChannels> standIns, PackageProblemReporter warnings) {
        this.packageBundles = packageBundles;
        this.substitutes = standIns;
        this.warnings = warnings;
    }

    Channel build(String name, BundleWithChannels head) {
        Optional<BundleWithChannels> next = Optional.of(head);
        while (next.isPresent()) {
            next = follow(next.get());
        }
        List<String> chain = List.copyOf(entries.keySet());
        List.copyOf(entries.values()).stream()
                .flatMap(entry -> entry.skips().stream())
                .flatMap(skipped -> packageBundles.named(skipped).stream())
                .forEach(skipped -> entries.putIfAbsent(skipped.name(), skipped.entry()));
        entries.replaceAll((key, entry) -> withoutEdgesTo(Set.copyOf(List.of(key, head.name())), entry));
        bridgeSkipped(chain);
        return new Channel(
                name,
                packageBundles.oldestFirst().stream()
                        .map(BundleWithChannels::name)
                        .filter(entries::containsKey)
                        .map(this::entry)
                        .toList(),
                "");
    }

    /** Adds a release, and returns the one that it replaces. */
    private Optional<BundleWithChannels> follow(BundleWithChannels bundleEntry) {
        Channel.Entry entry = bundleEntry.entry();
        entries.put(entry.name(), entry);
        Optional<BundleWithChannels> replaced = packageBundles.named(entry.replaces());
        if (entry.replaces().isEmpty() || (replaced.isPresent() && !entries.containsKey(entry.replaces()))) {
            return replaced;
        }
        Optional<BundleWithChannels> substitute = substituteBelow(bundleEntry);
        String outcome = substitute
                .map(found -> ", so it replaces " + found.name() + " instead")
                .orElse("");
        if (replaced.isPresent()) {
            warn(entry, "replaces " + entry.replaces() + ", which closes a cycle" + outcome, "fix spec.replaces");
            replace(entry, substitute.map(BundleWithChannels::name).orElse(""), List.of());
        } else {
            warn(
                    CatalogProblem.Topic.ABSENT_PREDECESSOR,
                    entry,
                    "replaces " + entry.replaces() + ", which is missing or invalid" + outcome,
                    "add that bundle or fix spec.replaces");
            // Skip the missing bundle, so that clusters that have it installed can still upgrade.
            substitute.ifPresent(found -> replace(entry, found.name(), List.of(entry.replaces())));
        }
        return substitute;
    }

    private Optional<BundleWithChannels> substituteBelow(BundleWithChannels bundleEntry) {
        Set<String> skipped = skipped();
        return substitutes.stream()
                .filter(other -> BundleWithChannels.ORDER.compare(other, bundleEntry) < 0)
                .filter(other -> !entries.containsKey(other.name()) && !skipped.contains(other.name()))
                .max(BundleWithChannels.ORDER);
    }

    private Channel.Entry withoutEdgesTo(Set<String> names, Channel.Entry entry) {
        List<String> skips =
                entry.skips().stream().filter(skip -> !names.contains(skip)).toList();
        var kept = new Channel.Entry(
                entry.name(), names.contains(entry.replaces()) ? "" : entry.replaces(), skips, entry.skipRange());
        if (!kept.equals(entry)) {
            warn(entry, "replaces or skips itself or its channel's head, which is ignored", "remove that edge");
        }
        return kept;
    }

    /** Nothing upgrades to a skipped bundle, so the bundle it replaces would have no upgrade path. */
    private void bridgeSkipped(List<String> chain) {
        Set<String> skipped = skipped();
        int upper = 0;
        for (int lower = 1; lower < chain.size(); lower++) {
            if (skipped.contains(chain.get(lower))) {
                continue;
            }
            List<String> between = chain.subList(upper + 1, lower);
            if (!between.isEmpty()) {
                Channel.Entry entry = entry(chain.get(upper));
                warn(
                        entry,
                        "replaces " + between.get(0) + ", which is skipped, so it replaces " + chain.get(lower)
                                + " instead",
                        "set spec.replaces to a bundle that is not skipped");
                replace(entry, chain.get(lower), between);
            }
            upper = lower;
        }
    }

    private void replace(Channel.Entry entry, String replaces, List<String> alsoSkipped) {
        List<String> skips = Stream.concat(entry.skips().stream(), alsoSkipped.stream())
                .distinct()
                .toList();
        entries.put(entry.name(), new Channel.Entry(entry.name(), replaces, skips, entry.skipRange()));
    }

    private Set<String> skipped() {
        return entries.values().stream()
                .flatMap(entry -> entry.skips().stream())
                .collect(toSet());
    }

    private Channel.Entry entry(String name) {
        return requireNonNull(entries.get(name));
    }

    private void warn(Channel.Entry entry, String problem, String remedy) {
        warn(CatalogProblem.Topic.BAD_EDGE, entry, problem, remedy);
    }

    private void warn(CatalogProblem.Topic topic, Channel.Entry entry, String problem, String remedy) {
        warnings.about(topic)
                .warn(
                        packageBundles.named(entry.name()).orElseThrow().location(),
                        entry.name() + " " + problem,
                        remedy);
    }
}
