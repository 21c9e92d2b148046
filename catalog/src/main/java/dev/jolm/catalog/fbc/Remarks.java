package dev.jolm.catalog.fbc;

import dev.jolm.catalog.Problem;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import dev.jolm.model.VersionRange;
import java.util.function.Consumer;

/** Collects the non-fatal problems of one package. */
public record Remarks(String packageName, Consumer<Problem> sink) {
    /** Returns a collector that gives every problem this topic. */
    public Remarks about(Problem.Topic topic) {
        return new Remarks(packageName, problem -> sink.accept(problem.about(topic)));
    }

    public void warn(Location location, String message) {
        sink.accept(Problem.warning(location, packageName, message));
    }

    public void error(Location fallback, InputException cause) {
        sink.accept(Problem.error(fallback, packageName, cause));
    }

    /**
     * Warns about each misleading part of a range.
     *
     * @throws InputException if the field is not a version range
     */
    public void checkRange(Field range) {
        range.parse(VersionRange::parse)
                .surprises()
                .forEach(surprise -> about(Problem.Topic.VERSION_RANGE)
                        .warn(range.location(), "in the range \"" + range.rawText() + "\", " + surprise));
    }
}
