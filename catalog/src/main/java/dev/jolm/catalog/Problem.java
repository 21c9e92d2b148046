package dev.jolm.catalog;

import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * Something wrong with a catalog or with what it is built from.
 *
 * @param packageName empty if it concerns no one package
 * @param message says what is wrong and what to do; it may hold text from the catalog
 */
public record Problem(Level level, Location location, String packageName, String message, Topic topic) {
    /** By file, then line. */
    public static final Comparator<Problem> ORDER = Comparator.comparing((Problem problem) -> problem.location.file())
            .thenComparingInt(problem -> problem.location.line())
            .thenComparing(Problem::message);

    /** An error means that something cannot be used; a warning, that it is used but may surprise. */
    public enum Level {
        ERROR,
        WARNING
    }

    /** What kind of problem it is, for those who treat some kinds apart. */
    public enum Topic {
        VERSION_RANGE,
        IMAGE,
        ABSENT_PREDECESSOR,
        BAD_EDGE,
        UNREACHABLE,
        CHANNELS,
        IDENTITY,
        OTHER
    }

    public static Problem error(Location location, String packageName, String message) {
        return new Problem(Level.ERROR, location, packageName, message, Topic.OTHER);
    }

    /** The error that {@code cause} tells of, at {@code fallback} unless it knows its own place. */
    public static Problem error(Location fallback, String packageName, InputException cause) {
        String problem = cause.problem();
        return error(
                cause.location().orElse(fallback),
                packageName,
                problem.replaceFirst("^" + Pattern.quote(fallback.file()) + ":? ", ""));
    }

    public static Problem warning(Location location, String packageName, String message) {
        return new Problem(Level.WARNING, location, packageName, message, Topic.OTHER);
    }

    public Problem about(Topic subject) {
        return new Problem(level, location, packageName, message, subject);
    }

    public boolean isError() {
        return level == Level.ERROR;
    }

    @Override
    public String toString() {
        return location + ": " + (packageName.isEmpty() ? "" : "package " + packageName + ": ") + message;
    }
}
