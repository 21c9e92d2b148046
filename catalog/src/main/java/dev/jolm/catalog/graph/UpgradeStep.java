package dev.jolm.catalog.graph;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An upgrade that clusters really make, from one release of a package to another. */
public record UpgradeStep(Bundle from, Bundle to, boolean replaces) {
    /**
     * Each {@code replaces} edge, which clusters took when its release was new, and each step that they take today.
     * Ordered by the newer release, and then from the newest predecessor to the oldest.
     */
    public static List<UpgradeStep> in(CatalogPackage found) {
        Map<List<String>, UpgradeStep> steps = new LinkedHashMap<>();
        for (Channel channel : found.channels().values()) {
            channel.entries()
                    .forEach(entry -> found.bundle(entry.replaces())
                            .flatMap(from -> found.bundle(entry.name()).map(to -> new UpgradeStep(from, to, true)))
                            .ifPresent(step -> steps.put(List.of(step.from.name(), step.to.name()), step)));
            taken(found, channel)
                    .values()
                    .forEach(step -> steps.putIfAbsent(List.of(step.from.name(), step.to.name()), step));
        }
        return steps.values().stream()
                .sorted(comparing((UpgradeStep step) -> step.to.version())
                        .thenComparing(step -> step.to.name())
                        .thenComparing(step -> step.from.version(), Comparator.reverseOrder()))
                .toList();
    }

    /** A release and those that follow it in a channel, if every upgrade is possible. */
    public static List<Bundle> path(CatalogPackage found, Channel channel, Bundle first) {
        Map<String, UpgradeStep> taken = taken(found, channel);
        List<Bundle> path = new ArrayList<>(List.of(first));
        for (UpgradeStep step = taken.get(first.name()); step != null; step = taken.get(step.to.name())) {
            path.add(step.to);
        }
        return path;
    }

    /** By the older release. Of several edges, a cluster takes the one that leads closest to the head. */
    private static Map<String, UpgradeStep> taken(CatalogPackage found, Channel channel) {
        Map<String, List<UpgradeGraph.Edge>> edgesTo =
                UpgradeGraph.of(found, channel).edges().stream().collect(groupingBy(UpgradeGraph.Edge::to));
        Map<String, UpgradeStep> steps = new LinkedHashMap<>();
        Set<String> ahead = new HashSet<>();
        for (Channel.Entry entry : channel.chain()) {
            ahead.add(entry.name());
            edgesTo.getOrDefault(entry.name(), List.of()).stream()
                    .filter(edge -> !ahead.contains(edge.from()))
                    .flatMap(edge -> found.bundle(edge.from()).stream())
                    .forEach(from -> steps.putIfAbsent(
                            from.name(),
                            new UpgradeStep(
                                    from,
                                    found.bundle(entry.name()).orElseThrow(),
                                    from.name().equals(entry.replaces()))));
        }
        return steps;
    }
}
