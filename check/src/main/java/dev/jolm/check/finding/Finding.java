package dev.jolm.check.finding;

import static java.util.Comparator.comparing;

import dev.jolm.model.Location;
import dev.jolm.model.Text;
import java.util.Comparator;

/** One problem, with its location and remedy. Its strings may contain untrusted text from a bundle. */
public record Finding(Rule rule, Level level, Location location, String packageName, String cause, String fix) {
    /** By package, file and line. */
    public static final Comparator<Finding> ORDER = comparing(Finding::packageName)
            .thenComparing(finding -> finding.location.file())
            .thenComparingInt(finding -> finding.location.line())
            .thenComparing(Finding::rule)
            .thenComparing(Finding::cause);

    private static final int MAX_TEXT = 1000;

    public Finding {
        cause = Text.shorten(cause, MAX_TEXT);
        fix = Text.shorten(fix, MAX_TEXT);
    }

    public static Finding of(Rule rule, Location location, String packageName, String cause, String fix) {
        return new Finding(rule, rule.level(), location, packageName, cause, fix);
    }

    /** Parses a message in jolm's usual format, "cause; remedy". */
    public static Finding of(Rule rule, Location location, String packageName, String message) {
        int end = message.indexOf("; ");
        return end < 0
                ? of(rule, location, packageName, message, "fix it")
                : of(rule, location, packageName, message.substring(0, end), message.substring(end + 2));
    }

    public Finding as(Level other) {
        return new Finding(rule, other, location, packageName, cause, fix);
    }
}
