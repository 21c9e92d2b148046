package dev.jolm.catalog.fbc;

import dev.jolm.catalog.Problem;
import dev.jolm.catalog.files.Field;
import dev.jolm.model.InputException;
import dev.jolm.model.Location;
import dev.jolm.model.VersionRange;
import java.util.function.Consumer;

/** Takes the problems of one package that do not stop it being read. */
public record Remarks(String packageName, Consumer<Problem> sink) {
    /** Remarks whose problems all have this topic. */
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
     * Warns of each part of a range that does not mean what it seems to.
     *
     * @throws InputException if the field is no version range
     */
    public void checkRange(Field range) {
        range.parse(VersionRange::parse)
                .surprises()
                .forEach(surprise -> about(Problem.Topic.VERSION_RANGE)
                        .warn(range.location(), "in the range \"" + range.spelling() + "\", " + surprise));
    }
}
