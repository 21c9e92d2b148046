package dev.jolm.engine.check.finding;

import static java.util.Comparator.comparing;

import dev.jolm.api.DisplayText;
import dev.jolm.api.SourceLocation;
import java.util.Comparator;

/** One problem, with its location and remedy. Its strings may contain untrusted text from a bundle. */
public record CheckFinding(
        CheckRule rule, Severity level, SourceLocation location, String packageName, String cause, String fix) {
    /** By package, file and line. */
    public static final Comparator<CheckFinding> ORDER = comparing(CheckFinding::packageName)
            .thenComparing(finding -> finding.location.file())
            .thenComparingInt(finding -> finding.location.line())
            .thenComparing(CheckFinding::rule)
            .thenComparing(CheckFinding::cause);

    private static final int MAX_TEXT = 1000;

    public CheckFinding {
        cause = DisplayText.shorten(cause, MAX_TEXT);
        fix = DisplayText.shorten(fix, MAX_TEXT);
    }

    public static CheckFinding of(
            CheckRule rule, SourceLocation location, String packageName, String cause, String fix) {
        return new CheckFinding(rule, rule.level(), location, packageName, cause, fix);
    }

    /** Parses a message in jolm's usual format, "cause; remedy". */
    public static CheckFinding of(CheckRule rule, SourceLocation location, String packageName, String message) {
        int end = message.indexOf("; ");
        return end < 0
                ? of(rule, location, packageName, message, "fix it")
                : of(rule, location, packageName, message.substring(0, end), message.substring(end + 2));
    }

    public CheckFinding as(Severity other) {
        return new CheckFinding(rule, other, location, packageName, cause, fix);
    }
}
