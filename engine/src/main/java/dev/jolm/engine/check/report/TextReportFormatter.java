package dev.jolm.engine.check.report;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.check.finding.CheckFinding;
import dev.jolm.engine.check.finding.CheckReport;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats findings like compiler diagnostics, so that editors link to the line. */
public final class TextReportFormatter {
    private TextReportFormatter() {}

    /** A finding that repeats within a package, as most do across releases, is shown once, at its last location. */
    public static List<String> lines(CheckReport report) {
        Map<List<Object>, List<CheckFinding>> alike = report.findings().stream()
                .collect(Collectors.groupingBy(
                        finding -> List.of(finding.packageName(), finding.rule(), finding.level(), finding.cause()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<String> lines = new ArrayList<>();
        // Errors come last, so that they stay visible in a terminal.
        alike.values().stream()
                .sorted(comparing((List<CheckFinding> same) -> same.get(0).level())
                        .reversed())
                .forEach(same -> {
                    CheckFinding finding = same.get(same.size() - 1);
                    lines.add(finding.location() + ": " + finding.level() + ": " + finding.cause() + " ["
                            + finding.rule().id() + "]");
                    lines.add("    fix: " + finding.fix());
                    if (same.size() > 1) {
                        lines.add("    also at "
                                + UntrustedTextFormatter.list(
                                        same.subList(0, same.size() - 1).stream()
                                                .map(CheckFinding::location)
                                                .toList(),
                                        1));
                    }
                });
        lines.add(summary(report));
        return lines.stream().map(UntrustedTextFormatter::oneLine).toList();
    }

    private static String summary(CheckReport report) {
        String counts = Stream.of(FindingSeverity.values())
                .filter(severity -> severity != FindingSeverity.NOTE || report.count(severity) > 0)
                .map(severity -> count(report.count(severity), severity.toString()))
                .collect(joining(", "));
        return "Checked " + count(report.bundles(), "bundle") + ": " + counts
                + (report.silenced() == 0 ? "" : ", " + report.silenced() + " silenced");
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
