package dev.jolm.catalog.graph;

import dev.jolm.api.VersionRange;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The upgrades that one channel offers. Edges lead from the older release to the newer. */
public record UpgradeGraph(String title, List<Node> nodes, List<Edge> edges) {
    /** {@code ABSENT} is a release that an edge refers to but that is not in the channel. */
    public enum Role {
        HEAD,
        MEMBER,
        SKIPPED,
        ABSENT
    }

    public record Node(String name, Role role) {}

    /** {@code field} is the one that declares the edge: replaces, skips or skipRange. */
    public record Edge(String from, String to, String field) {}

    public static UpgradeGraph of(CatalogPackage found, Channel channel) {
        Set<String> skipped = channel.skipped();
        String head = channel.head().name();
        Map<String, Node> nodes = new LinkedHashMap<>();
        for (Channel.Entry entry : channel.entries()) {
            Role role = skipped.contains(entry.name()) ? Role.SKIPPED : Role.MEMBER;
            nodes.put(entry.name(), new Node(entry.name(), entry.name().equals(head) ? Role.HEAD : role));
        }
        List<Bundle> members = nodes.keySet().stream()
                .flatMap(name -> found.bundle(name).stream())
                .toList();
        List<Edge> edges = channel.entries().stream()
                .flatMap(entry -> edgesTo(entry, members))
                .toList();
        edges.forEach(edge -> nodes.putIfAbsent(edge.from, new Node(edge.from, Role.ABSENT)));
        String title = found.name() + " / " + channel.name()
                + (channel.name().equals(found.defaultChannel()) ? " (default)" : "");
        return new UpgradeGraph(title, List.copyOf(nodes.values()), edges);
    }

    /** At most one edge from each release, even if several fields name it. */
    private static Stream<Edge> edgesTo(Channel.Entry entry, List<Bundle> members) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put(entry.replaces(), "replaces");
        entry.skips().forEach(skip -> fields.putIfAbsent(skip, "skips"));
        if (!entry.skipRange().isEmpty()) {
            VersionRange range = VersionRange.parse(entry.skipRange());
            members.stream()
                    .filter(bundle -> range.contains(bundle.version()))
                    .forEach(bundle -> fields.putIfAbsent(bundle.name(), "skipRange"));
        }
        fields.remove("");
        fields.remove(entry.name());
        return fields.entrySet().stream().map(field -> new Edge(field.getKey(), entry.name(), field.getValue()));
    }
}
