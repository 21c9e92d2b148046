package dev.jolm.check.finding;

import static java.util.Comparator.comparing;

import dev.jolm.model.Location;
import dev.jolm.model.Text;
import java.util.Comparator;

/** One thing that is wrong, where, and what to do. Its texts may come from a bundle. */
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

    /** From a message as the rest of jolm words them: the cause, a semicolon, and the remedy. */
    public static Finding of(Rule rule, Location location, String packageName, String message) {
        int end = message.indexOf("; ");
        return end < 0
                ? of(rule, location, packageName, message, "correct it")
                : of(rule, location, packageName, message.substring(0, end), message.substring(end + 2));
    }

    public Finding as(Level other) {
        return new Finding(rule, other, location, packageName, cause, fix);
    }
}
