package dev.jolm.engine.check.finding;

import static java.util.Comparator.comparing;

import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.Comparator;

/** One problem, with its location and remedy. Its strings may contain untrusted text from a bundle. */
public record CheckFinding(
        CheckRule rule, FindingSeverity level, SourceLocation location, String packageName, String cause, String fix) {
    /** By package, file and line. */
    public static final Comparator<CheckFinding> ORDER = comparing(CheckFinding::packageName)
            .thenComparing(finding -> finding.location.file())
            .thenComparingInt(finding -> finding.location.line())
            .thenComparing(CheckFinding::rule)
            .thenComparing(CheckFinding::cause);

    private static final int MAX_TEXT = 1000;

    public CheckFinding {
        cause = UntrustedTextFormatter.shorten(cause, MAX_TEXT);
        fix = UntrustedTextFormatter.shorten(fix, MAX_TEXT);
    }

    public static CheckFinding of(
            CheckRule rule, SourceLocation location, String packageName, String cause, String fix) {
        return new CheckFinding(rule, rule.level(), location, packageName, cause, fix);
    }

    public static CheckFinding of(
            CheckRule rule, SourceLocation location, String packageName, MessageWithRemedy message) {
        return of(
                rule, location, packageName, message.cause(), message.remedy().isEmpty() ? "fix it" : message.remedy());
    }

    public CheckFinding as(FindingSeverity other) {
        return new CheckFinding(rule, other, location, packageName, cause, fix);
    }
}
