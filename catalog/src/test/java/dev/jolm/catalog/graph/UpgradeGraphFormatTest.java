package dev.jolm.catalog.graph;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.Version;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.CatalogPackage;
import dev.jolm.catalog.Channel;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpgradeGraphFormatTest {
    private static final String ODD = "x\"]\\<b>";

    private static List<UpgradeGraph> graphs() {
        var channel = new Channel(
                "stable",
                List.of(
                        new Channel.Entry("v1", ODD, List.of(), ""),
                        new Channel.Entry("v2", "v1", List.of(), ""),
                        new Channel.Entry("v3", "v1", List.of("v2"), ""),
                        new Channel.Entry("v4", "v3", List.of(), ">=2.0.0")),
                "");
        Map<String, Bundle> bundles = IntStream.rangeClosed(1, 4)
                .mapToObj(i -> new Bundle(
                        "v" + i, "a", Version.parse(i + ".0.0"), "", List.of(), null, "", () -> Bundle.Details.NONE))
                .collect(Collectors.toMap(Bundle::name, bundle -> bundle));
        var found = new CatalogPackage(
                "a",
                "stable",
                new TreeMap<>(Map.of("stable", channel)),
                bundles,
                "",
                () -> CatalogPackage.Display.NONE);
        return List.of(UpgradeGraph.of(found, channel));
    }

    @Test
    void drawsMermaid() {
        assertThat(UpgradeGraphFormat.mermaid.draw(graphs()))
                .startsWith("flowchart LR\n")
                .endsWith("""
                  subgraph c0["a / stable (default)"]
                    c0n0["v1"]:::member
                    c0n1["v2"]:::skipped
                    c0n2["v3"]:::member
                    c0n3["v4"]:::head
                    c0n4["x#34;#93;#92;#60;b#62;"]:::absent
                    c0n4 --> c0n0
                    c0n0 --> c0n1
                    c0n0 --> c0n2
                    c0n1 -. skips .-> c0n2
                    c0n2 --> c0n3
                    c0n1 -. skipRange .-> c0n3
                  end
                """);
    }

    @Test
    void drawsDot() {
        assertThat(UpgradeGraphFormat.dot.draw(graphs()))
                .startsWith("digraph upgrades {\n")
                .contains(
                        "c0n4 [label=\"x\\\"]\\\\<b>\", style=dashed];",
                        "c0n1 -> c0n2 [label=skips, style=dotted];",
                        "c0n2 -> c0n3;")
                .endsWith("  }\n}\n");
    }
}
