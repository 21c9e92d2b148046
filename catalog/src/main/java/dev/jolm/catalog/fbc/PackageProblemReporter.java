package dev.jolm.catalog.fbc;

import dev.jolm.api.InputException;
import dev.jolm.api.MessageWithRemedy;
import dev.jolm.api.SourceLocation;
import dev.jolm.api.VersionRange;
import dev.jolm.catalog.CatalogProblem;
import dev.jolm.catalog.files.DocumentField;
import java.util.function.Consumer;

/** Collects the non-fatal problems of one package. */
public record PackageProblemReporter(String packageName, Consumer<CatalogProblem> sink) {
    /** Returns a collector that gives every problem this topic. */
    public PackageProblemReporter about(CatalogProblem.Topic topic) {
        return new PackageProblemReporter(packageName, problem -> sink.accept(problem.about(topic)));
    }

    public void warn(SourceLocation location, String problem, String remedy) {
        warn(location, new MessageWithRemedy(problem, remedy));
    }

    public void warn(SourceLocation location, MessageWithRemedy message) {
        sink.accept(CatalogProblem.warning(location, packageName, message));
    }

    public void error(SourceLocation fallback, InputException cause) {
        sink.accept(CatalogProblem.error(fallback, packageName, cause));
    }

    void tolerate(SourceLocation fallback, InputException cause) {
        CatalogProblem error = CatalogProblem.error(fallback, packageName, cause);
        sink.accept(CatalogProblem.tolerated(error.location(), packageName, error.message()));
    }

    /**
     * Warns about each misleading part of a range.
     *
     * @throws InputException if the field is not a version range
     */
    public void checkRange(DocumentField range) {
        range.parse(VersionRange::parse)
                .warnings()
                .forEach(warning -> about(CatalogProblem.Topic.VERSION_RANGE)
                        .warn(range.location(), warning.withPrefix("in the range \"" + range.rawText() + "\", ")));
    }
}
