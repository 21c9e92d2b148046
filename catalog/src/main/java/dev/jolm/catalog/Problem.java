package dev.jolm.catalog;

import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import java.util.Comparator;
import java.util.regex.Pattern;

/**
 * An error or warning about a catalog or its inputs.
 *
 * @param packageName empty if it is not specific to a package
 * @param message the cause and the remedy; may contain untrusted text from the catalog
 */
public record Problem(Level level, Location location, String packageName, String message, Topic topic) {
    /** By file, then line. */
    public static final Comparator<Problem> ORDER = Comparator.comparing((Problem problem) -> problem.location.file())
            .thenComparingInt(problem -> problem.location.line())
            .thenComparing(Problem::message);

    /** An error makes something unusable. After a warning it is still used, but may behave unexpectedly. */
    public enum Level {
        ERROR,
        WARNING
    }

    /** The category of a problem, for callers that handle some categories specially. */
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

    /** Converts {@code cause} to an error, located at {@code fallback} if it has no location of its own. */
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
