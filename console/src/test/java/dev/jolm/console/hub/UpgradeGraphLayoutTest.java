package dev.jolm.console.hub;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jolm.api.packages.PackageReleasesResponse.Offer;
import dev.jolm.catalog.graph.UpgradeGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class UpgradeGraphLayoutTest {
    private final List<UpgradeGraph.Edge> edges = new ArrayList<>();

    @Test
    void aChainIsOneStraightLine() {
        UpgradeGraphLayout drawing = draw(3, 3);

        assertThat(drawing.lines())
                .containsExactly(
                        new UpgradeGraphLayout.Line("M16 80V48", "replaces"),
                        new UpgradeGraphLayout.Line("M16 48V16", "chosen"));
        assertThat(drawing.rows())
                .map(UpgradeGraphLayout.Row::note)
                .containsExactly("replaces 2.0.0", "replaces 1.0.0", "");
        assertThat(drawing.rows()).map(UpgradeGraphLayout.Row::head).containsExactly(true, false, false);
    }

    @Test
    void ofAHundredRangesOnlyTheChosenIsDrawn() {
        allEarlier(100, "skipRange");

        UpgradeGraphLayout drawing = draw(100, 50);

        assertThat(drawing.lines())
                .filteredOn(line -> line.path().contains("Q"))
                .map(UpgradeGraphLayout.Line::style)
                .containsExactly("chosen");
        assertThat(drawing.rows())
                .filteredOn(UpgradeGraphLayout.Row::leadsToChosen)
                .hasSize(49);
        assertThat(drawing.rows().get(0).note()).isEqualTo("replaces 99.0.0 · by range from 98 releases");
    }

    @Test
    void skipsBeyondTheLanesAreToldInWords() {
        allEarlier(100, "skips");

        UpgradeGraphLayout drawing = draw(100, 100);

        assertThat(drawing.lines())
                .filteredOn(line -> line.path().contains("Q"))
                .hasSize(UpgradeGraphLayout.MAX_LANES + 1)
                .anyMatch(line -> line.style().equals("chosen"));
        assertThat(drawing.rows().get(1).note()).contains("skips 1.0.0, 2.0.0, 3.0.0 and 94 more");
    }

    @Test
    void skipsThatDoNotOverlapShareALaneAndAbsentReleasesAreLeftOut() {
        edge(1, 3, "skips");
        int oneLane = draw(8, 1).spine();
        edges.clear();
        edge(1, 3, "skips");
        edge(4, 7, "skips");
        edge(0, 8, "skips");

        assertThat(draw(8, 1).spine()).isEqualTo(oneLane);
    }

    private void allEarlier(int count, String field) {
        IntStream.rangeClosed(3, count)
                .forEach(to -> IntStream.range(1, to - 1).forEach(from -> edge(from, to, field)));
    }

    private void edge(int from, int to, String field) {
        edges.add(new UpgradeGraph.Edge("v" + from, "v" + to, field));
    }

    private UpgradeGraphLayout draw(int count, int chosen) {
        IntStream.range(1, count).forEach(from -> edge(from, from + 1, "replaces"));
        List<Offer> releases = IntStream.iterate(count, major -> major > 0, major -> major - 1)
                .mapToObj(major -> new Offer("v" + major, major + ".0.0", "", List.of(), List.of(), "", List.of(), ""))
                .toList();
        var head = new UpgradeGraph.Node("v" + count, UpgradeGraph.Role.HEAD);
        return UpgradeGraphLayout.of(releases, new UpgradeGraph("", List.of(head), edges), "v" + chosen);
    }
}
