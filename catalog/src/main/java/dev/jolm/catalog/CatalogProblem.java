package dev.jolm.catalog;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import java.util.Comparator;

/**
 * An error or warning about a catalog or its inputs.
 *
 * @param packageName empty if it is not specific to a package
 * @param message may contain untrusted text from the catalog
 */
public record CatalogProblem(
        Level level, SourceLocation location, String packageName, MessageWithRemedy message, Topic topic) {
    /** By file, then line. */
    public static final Comparator<CatalogProblem> ORDER = Comparator.comparing(
                    (CatalogProblem problem) -> problem.location.file())
            .thenComparingInt(problem -> problem.location.line())
            .thenComparing(problem -> problem.message.toString());

    /** An error makes something unusable. After a warning it is still used, but may behave unexpectedly. */
    public enum Level {
        ERROR,
        /** Invalid today, but older opm releases publish and serve it. An error only for authors. */
        TOLERATED,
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
        /** A bundle that was to be added to a catalog is not in it, so the result is not what was asked for. */
        NOT_ADDED,
        MISPLACED_EDGE,
        UNQUOTED_VERSION,
        OTHER
    }

    public static CatalogProblem error(SourceLocation location, String packageName, MessageWithRemedy message) {
        return new CatalogProblem(Level.ERROR, location, packageName, message, Topic.OTHER);
    }

    /** Converts {@code cause} to an error, located at {@code fallback} if it has no location of its own. */
    public static CatalogProblem error(SourceLocation fallback, String packageName, InputException cause) {

        return error(cause.location().orElse(fallback), packageName, cause.problemIn(fallback.file()));
    }

    public static CatalogProblem warning(SourceLocation location, String packageName, MessageWithRemedy message) {
        return new CatalogProblem(Level.WARNING, location, packageName, message, Topic.OTHER);
    }

    public static CatalogProblem tolerated(SourceLocation location, String packageName, MessageWithRemedy message) {
        return new CatalogProblem(Level.TOLERATED, location, packageName, message, Topic.OTHER);
    }

    CatalogProblem strict() {
        return level == Level.TOLERATED ? new CatalogProblem(Level.ERROR, location, packageName, message, topic) : this;
    }

    public CatalogProblem about(Topic subject) {
        return new CatalogProblem(level, location, packageName, message, subject);
    }

    public boolean isError() {
        return level == Level.ERROR;
    }

    @Override
    public String toString() {
        return location + ": " + (packageName.isEmpty() ? "" : "package " + packageName + ": ") + message;
    }
}
