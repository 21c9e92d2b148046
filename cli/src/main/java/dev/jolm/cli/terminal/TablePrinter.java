package dev.jolm.cli.terminal;

import dev.jolm.api.UntrustedTextFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Prints columns as kubectl does. */
public final class TablePrinter {
    private static final int GAP = 3;

    private final List<List<Cell>> rows = new ArrayList<>();

    public record Cell(TextStyle style, String text) {}

    public TablePrinter(String... headings) {
        row(Arrays.stream(headings)
                .map(heading -> new Cell(TextStyle.HEADING, heading))
                .toArray());
    }

    /** Adds a row with a value for each heading: a {@link Cell}, or anything else as plain text. */
    public void row(Object... values) {
        rows.add(Arrays.stream(values)
                .map(value -> value instanceof Cell cell ? cell : new Cell(TextStyle.PLAIN, value.toString()))
                .map(cell -> new Cell(cell.style, UntrustedTextFormatter.oneLine(cell.text)))
                .toList());
    }

    List<String> lines(boolean colour) {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).text.length())
                        .max()
                        .orElseThrow())
                .toArray();
        return rows.stream().map(row -> line(row, widths, colour)).toList();
    }

    private static String line(List<Cell> row, int[] widths, boolean colour) {
        var line = new StringBuilder();
        for (int column = 0; column < widths.length; column++) {
            Cell cell = row.get(column);
            line.append(colour ? cell.style.paint(cell.text) : cell.text);
            line.append(" ".repeat(widths[column] - cell.text.length() + GAP));
        }
        return line.toString().stripTrailing();
    }
}
