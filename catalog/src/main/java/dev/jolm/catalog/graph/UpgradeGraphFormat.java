package dev.jolm.catalog.graph;

import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The output formats for upgrade graphs. Names appear only in labels, and are always escaped. */
public enum UpgradeGraphFormat {
    mermaid {
        @Override
        List<String> frame(List<String> body) {
            return concat(
                    List.of(
                            "flowchart LR",
                            "  classDef head stroke-width:4px",
                            "  classDef member stroke-width:1px",
                            "  classDef skipped opacity:0.5",
                            "  classDef absent stroke-dasharray:4"),
                    body,
                    List.of());
        }

        @Override
        List<String> cluster(String id, String title, List<String> body) {
            return concat(List.of("subgraph " + id + "[" + label(title) + "]"), body, List.of("end"));
        }

        @Override
        String node(String id, UpgradeGraph.Node node) {
            return id + "[" + label(node.name()) + "]:::" + node.role().name().toLowerCase(Locale.ROOT);
        }

        @Override
        String edge(String from, String to, String field) {
            return from + (field.equals("replaces") ? " --> " : " -. " + field + " .-> ") + to;
        }

        private String label(String text) {
            return UntrustedTextFormatter.oneLine(text)
                    .codePoints()
                    .mapToObj(c -> Character.isLetterOrDigit(c) || " ./()+-".indexOf(c) >= 0
                            ? Character.toString(c)
                            : "#" + c + ";")
                    .collect(joining("", "\"", "\""));
        }
    },

    dot {
        @Override
        List<String> frame(List<String> body) {
            return concat(List.of("digraph upgrades {", "  rankdir=LR;", "  node [shape=box];"), body, List.of("}"));
        }

        @Override
        List<String> cluster(String id, String title, List<String> body) {
            return concat(
                    List.of("subgraph cluster_" + id + " {", "  label=" + label(title) + ";"), body, List.of("}"));
        }

        @Override
        String node(String id, UpgradeGraph.Node node) {
            String style = switch (node.role()) {
                case HEAD -> ", penwidth=3";
                case MEMBER -> "";
                case SKIPPED -> ", color=gray, fontcolor=gray";
                case ABSENT -> ", style=dashed";
            };
            return id + " [label=" + label(node.name()) + style + "];";
        }

        @Override
        String edge(String from, String to, String field) {
            return from + " -> " + to + (field.equals("replaces") ? "" : " [label=" + field + ", style=dotted]") + ";";
        }

        private String label(String text) {
            return '"'
                    + UntrustedTextFormatter.oneLine(text)
                            .replace("\\", "\\\\")
                            .replace("\"", "\\\"")
                            .replace("&", "&amp;")
                    + '"';
        }
    };

    abstract List<String> frame(List<String> body);

    abstract List<String> cluster(String id, String title, List<String> body);

    abstract String node(String id, UpgradeGraph.Node node);

    abstract String edge(String from, String to, String field);

    /** Draws one diagram, with a box for each graph. */
    public String draw(List<UpgradeGraph> graphs) {
        List<String> body = new ArrayList<>();
        for (int i = 0; i < graphs.size(); i++) {
            body.addAll(draw("c" + i, graphs.get(i)));
        }
        return String.join("\n", frame(body)) + "\n";
    }

    private List<String> draw(String id, UpgradeGraph graph) {
        Map<String, String> ids = new HashMap<>();
        Function<String, String> idOf = name -> ids.computeIfAbsent(name, unused -> id + "n" + ids.size());
        List<String> body = new ArrayList<>();
        graph.nodes().forEach(node -> body.add(node(idOf.apply(node.name()), node)));
        graph.edges().forEach(edge -> body.add(edge(idOf.apply(edge.from()), idOf.apply(edge.to()), edge.field())));
        return cluster(id, graph.title(), body);
    }

    private static List<String> concat(List<String> opening, List<String> body, List<String> closing) {
        return Stream.of(opening.stream(), body.stream().map(line -> "  " + line), closing.stream())
                .flatMap(lines -> lines)
                .toList();
    }
}
