package dev.jolm.console.hub;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.packages.PackageReleasesResponse.Offer;
import dev.jolm.catalog.graph.UpgradeGraph;
import dev.jolm.console.page.DisplayTextFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lays out a channel like a commit graph: one row per release, highest first, so that a long channel only grows
 * downwards. An upgrade between adjacent rows is a straight line, and the others run in lanes on the left. Skip ranges
 * are drawn only for the selected release, because each can cover all earlier ones. Every row also lists its incoming
 * upgrades as text.
 *
 * @param spine the x coordinate of the release dots
 */
public record UpgradeGraphLayout(int spine, List<Row> rows, List<Line> lines) {
    public static final int ROW_HEIGHT = 32;
    static final int MAX_LANES = 6;
    private static final int LANE_WIDTH = 12;
    private static final int BEND = 8;
    private static final int MARGIN = 16;
    private static final int LETTER_WIDTH = 8;
    private static final String REPLACES = "replaces";
    private static final String SKIPS = "skips";
    private static final String RANGE = "skipRange";

    /** @param leadsToChosen whether it upgrades directly to the selected release */
    public record Row(Offer release, int y, boolean chosen, boolean leadsToChosen, boolean head, String note) {}

    /** @param style a CSS class */
    public record Line(String path, String style) {}

    /** The upgrades into one row from non-adjacent rows. They share a lane. */
    private record Bus(int to, SortedSet<Integer> from, String style) {
        int top() {
            return Math.min(to, from.first());
        }

        int bottom() {
            return Math.max(to, from.last());
        }

        boolean overlaps(Bus other) {
            return top() < other.bottom() && other.top() < bottom();
        }
    }

    static UpgradeGraphLayout of(List<Offer> releases, UpgradeGraph graph, String chosen) {
        Map<String, Integer> rowOf = new HashMap<>();
        releases.forEach(release -> rowOf.putIfAbsent(release.name(), rowOf.size()));
        List<UpgradeGraph.Edge> edges = graph.edges().stream()
                .filter(edge -> rowOf.containsKey(edge.from()) && rowOf.containsKey(edge.to()))
                .toList();
        List<Bus> direct = new ArrayList<>();
        Map<String, Bus> buses = new LinkedHashMap<>();
        for (UpgradeGraph.Edge edge : edges) {
            int from = rowOf.getOrDefault(edge.from(), 0);
            int to = rowOf.getOrDefault(edge.to(), 0);
            String style = edge.to().equals(chosen) ? "chosen" : edge.field().equals(REPLACES) ? REPLACES : SKIPS;
            if (from == to + 1) {
                direct.add(new Bus(to, new TreeSet<>(Set.of(from)), style));
            } else if (edge.to().equals(chosen) || !edge.field().equals(RANGE)) {
                buses.computeIfAbsent(to + style, any -> new Bus(to, new TreeSet<>(), style))
                        .from
                        .add(from);
            }
        }
        List<List<Bus>> lanes = lanes(buses.values());
        int spine = MARGIN + lanes.size() * LANE_WIDTH + (lanes.isEmpty() ? 0 : BEND);
        return new UpgradeGraphLayout(spine, rows(releases, graph, edges, chosen), lines(spine, direct, lanes));
    }

    public int height() {
        return rows.size() * ROW_HEIGHT;
    }

    /** The x coordinate of the notes. The server cannot measure text, so this assumes wide letters. */
    public int noteColumn() {
        return spine + 3 * MARGIN + LETTER_WIDTH * longest(row -> row.release.version());
    }

    public int width() {
        return noteColumn() + (LETTER_WIDTH - 1) * longest(Row::note) + 6 * MARGIN;
    }

    private int longest(Function<Row, String> text) {
        return rows.stream().map(text).mapToInt(String::length).max().orElse(0);
    }

    /** Short edges get the inner lanes, to minimize crossings. Edges into the selected release always get a lane. */
    private static List<List<Bus>> lanes(Collection<Bus> buses) {
        List<List<Bus>> lanes = new ArrayList<>();
        Comparator<Bus> order =
                comparing((Bus bus) -> bus.style.equals("chosen")).thenComparing(bus -> bus.bottom() - bus.top());
        for (Bus bus : buses.stream().sorted(order).toList()) {
            Optional<List<Bus>> free = lanes.stream()
                    .filter(lane -> lane.stream().noneMatch(bus::overlaps))
                    .findFirst();
            if (free.isPresent()) {
                free.get().add(bus);
            } else if (lanes.size() < MAX_LANES || bus.style.equals("chosen")) {
                lanes.add(new ArrayList<>(List.of(bus)));
            }
        }
        return lanes;
    }

    private static List<Line> lines(int spine, List<Bus> direct, List<List<Bus>> lanes) {
        List<Line> lines = new ArrayList<>();
        direct.forEach(bus -> lines.add(new Line("M" + spine + " " + y(bus.bottom()) + "V" + y(bus.to), bus.style)));
        for (int lane = 0; lane < lanes.size(); lane++) {
            int x = spine - BEND - (lane + 1) * LANE_WIDTH;
            lanes.get(lane).forEach(bus -> lines.add(new Line(path(bus, x, spine), bus.style)));
        }
        lines.sort(comparing(line -> line.style.equals("chosen")));
        return lines;
    }

    private static String path(Bus bus, int x, int spine) {
        var path = new StringBuilder("M" + x + " " + (y(bus.top()) + BEND) + "V" + (y(bus.bottom()) - BEND));
        Stream.concat(Stream.of(bus.to), bus.from.stream()).forEach(row -> {
            int leaves = row == bus.top() || row < bus.to ? BEND : -BEND;
            path.append("M" + x + " " + (y(row) + leaves) + "Q" + x + " " + y(row) + " " + (x + BEND) + " " + y(row)
                    + "H" + spine);
        });
        return path.toString();
    }

    private static List<Row> rows(
            List<Offer> releases, UpgradeGraph graph, List<UpgradeGraph.Edge> edges, String chosen) {
        Map<String, String> versions = new HashMap<>();
        releases.forEach(release -> versions.put(release.name(), release.version()));
        Map<String, List<UpgradeGraph.Edge>> into =
                edges.stream().collect(Collectors.groupingBy(UpgradeGraph.Edge::to));
        Set<String> sources = into.getOrDefault(chosen, List.of()).stream()
                .map(UpgradeGraph.Edge::from)
                .collect(toSet());
        List<Row> rows = new ArrayList<>();
        for (Offer release : releases) {
            String name = release.name();
            rows.add(new Row(
                    release,
                    y(rows.size()),
                    name.equals(chosen),
                    sources.contains(name),
                    graph.nodes().contains(new UpgradeGraph.Node(name, UpgradeGraph.Role.HEAD)),
                    note(into.getOrDefault(name, List.of()), versions)));
        }
        return rows;
    }

    private static String note(List<UpgradeGraph.Edge> into, Map<String, String> versions) {
        Function<String, List<String>> by = field -> into.stream()
                .filter(edge -> edge.field().equals(field))
                .map(edge -> versions.getOrDefault(edge.from(), ""))
                .toList();
        List<String> parts = new ArrayList<>();
        Stream.of(REPLACES, SKIPS)
                .filter(field -> !by.apply(field).isEmpty())
                .forEach(field -> parts.add(field + " " + UntrustedTextFormatter.list(by.apply(field), 3)));
        if (!by.apply(RANGE).isEmpty()) {
            parts.add("by range from "
                    + DisplayTextFormatter.count(by.apply(RANGE).size(), "release"));
        }
        return String.join(" · ", parts);
    }

    private static int y(int row) {
        return row * ROW_HEIGHT + ROW_HEIGHT / 2;
    }
}
