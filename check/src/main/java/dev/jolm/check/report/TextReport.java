package dev.jolm.check.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.check.finding.Finding;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Report;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats findings like compiler diagnostics, so that editors link to the line. */
public final class TextReport {
    private TextReport() {}

    /** A finding that repeats within a package, as most do across releases, is shown once, at its last location. */
    public static List<String> lines(Report report) {
        Map<List<Object>, List<Finding>> alike = report.findings().stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.packageName(), finding.rule(), finding.level(), finding.cause()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<String> lines = new ArrayList<>();
        // Errors come last, so that they stay visible in a terminal.
        alike.values().stream()
                .sorted(comparing((List<Finding> same) -> same.get(0).level()).reversed())
                .forEach(same -> {
                    Finding finding = same.get(same.size() - 1);
                    lines.add(finding.location() + ": " + finding.level() + ": " + finding.cause() + " ["
                            + finding.rule().id() + "]");
                    lines.add("    fix: " + finding.fix());
                    if (same.size() > 1) {
                        lines.add("    also at "
                                + Text.list(
                                        same.subList(0, same.size() - 1).stream()
                                                .map(Finding::location)
                                                .toList(),
                                        1));
                    }
                });
        lines.add(summary(report));
        return lines.stream().map(Text::oneLine).toList();
    }

    private static String summary(Report report) {
        String counts = Stream.of(Level.values())
                .filter(level -> level != Level.NOTE || report.count(level) > 0)
                .map(level -> count(report.count(level), level.toString()))
                .collect(joining(", "));
        return "Checked " + count(report.bundles(), "bundle") + ": " + counts
                + (report.silenced() == 0 ? "" : ", " + report.silenced() + " silenced");
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
