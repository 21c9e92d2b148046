package dev.jolm.engine.resolve;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.Version;
import dev.jolm.api.upgrade.VersionPin;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A channel, restricted by a version pin. Entries are ordered by version. An entry counts as skipped only if the entry
 * that skips it matches the pin or is on the path to it, so releases beyond the pin hide nothing.
 */
final class PinnedChannel {
    private final Channel channel;
    private final VersionPin pin;
    private final Set<String> abandoned;
    private final List<ChannelNode> all;
    private final List<ChannelNode> usable;

    /**
     * The best release reachable from a step, as an index into the usable nodes, and how many releases outside the pin
     * are on the way.
     */
    private record Reach(int goal, int detours) {
        static final Comparator<Reach> BEST_FIRST =
                Comparator.comparingInt(Reach::goal).thenComparingInt(Reach::detours);
    }

    PinnedChannel(CatalogPackage found, Channel channel, VersionPin pin, Set<String> abandoned) {
        this.channel = channel;
        this.pin = pin;
        this.abandoned = abandoned;
        List<Channel.Entry> entries = new ArrayList<>(channel.chain());
        channel.entries().stream()
                .filter(entry -> !entries.contains(entry))
                .sorted(comparing(Channel.Entry::name).reversed())
                .forEach(entries::add);
        this.all = ChannelNode.in(found, entries).stream()
                .sorted(comparing(ChannelNode::version).reversed())
                .toList();
        List<ChannelNode> upToPin =
                all.stream().dropWhile(node -> !isInside(node)).toList();
        Set<String> skipped = upToPin.stream()
                .filter(skipper -> !abandoned.contains(skipper.name()))
                .flatMap(skipper -> skipper.entry().skips().stream())
                .collect(toSet());
        List<ChannelNode> unskipped = upToPin.stream()
                .filter(node -> !skipped.contains(node.name()) || abandoned.contains(node.name()))
                .toList();
        this.usable = unskipped.stream().anyMatch(this::isInside) ? unskipped : upToPin;
    }

    Channel channel() {
        return channel;
    }

    /** Newest first, including abandoned releases. */
    List<ChannelNode> inside() {
        return usable.stream().filter(this::isInside).toList();
    }

    /** The releases that match the pin and are newer than this one, newest first. */
    List<ChannelNode> ahead(String name, Version version) {
        return newerThan(name, version).stream().filter(this::isInside).toList();
    }

    /**
     * The steps from a release toward the newest match of the pin, best first. A release that matches the pin never
     * steps outside it.
     */
    List<ChannelNode> steps(String name, Version version) {
        List<ChannelNode> newer = newerThan(name, version);
        var edges = new UpgradeEdgeFinder();
        Map<ChannelNode, Reach> reaches = new LinkedHashMap<>();
        for (ChannelNode node : newer) {
            reach(node, newer.indexOf(node), reaches, edges).ifPresent(found -> reaches.put(node, found));
        }
        List<ChannelNode> steps = edges.from(name, version, List.copyOf(reaches.keySet()), abandoned).stream()
                .filter(node -> isInside(node) || !pin.contains(version))
                .sorted(comparing(node -> requireNonNull(reaches.get(node)), Reach.BEST_FIRST))
                .toList();
        return !steps.isEmpty() && isInside(steps.get(0))
                ? steps.stream().filter(this::isInside).toList()
                : steps;
    }

    /**
     * {@code later} has the prospects of all newer nodes that can reach a match. An abandoned node is skipped, never
     * installed.
     */
    private Optional<Reach> reach(ChannelNode node, int place, Map<ChannelNode, Reach> later, UpgradeEdgeFinder edges) {
        boolean passed = abandoned.contains(node.name());
        boolean goal = isInside(node) && !passed;
        Stream<Reach> onward = later.entrySet().stream()
                .filter(next -> (!goal
                                || isInside(next.getKey())
                                || abandoned.contains(next.getKey().name()))
                        && edges.hasEdge(
                                node.name(), node.version(), next.getKey().entry()))
                .map(Map.Entry::getValue)
                .map(next -> new Reach(next.goal, next.detours + (goal || passed ? 0 : 1)));
        return Stream.concat(onward, goal ? Stream.of(new Reach(place, 0)) : Stream.empty())
                .min(Reach.BEST_FIRST);
    }

    /** Builds of one version keep the channel's order. */
    private List<ChannelNode> newerThan(String name, Version version) {
        Set<ChannelNode> before = all.stream()
                .takeWhile(node -> !node.name().equals(name) && node.version().compareTo(version) >= 0)
                .collect(toSet());
        return usable.stream().filter(before::contains).toList();
    }

    private boolean isInside(ChannelNode node) {
        return pin.contains(node.version());
    }
}
