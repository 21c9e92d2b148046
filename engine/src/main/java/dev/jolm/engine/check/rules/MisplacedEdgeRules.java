package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.core.JsonPointer;
import dev.jolm.catalog.fbc.UpgradeEdgeField;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds keys in a bundle that were meant as upgrade edges, and that no tool reads. */
final class MisplacedEdgeRules {
    private static final List<String> PLACES = List.of(
            "",
            "/metadata",
            "/metadata/annotations",
            "/metadata/labels",
            "/annotations",
            "/spec",
            "/spec/annotations",
            "/spec/labels",
            "/spec/install");

    private MisplacedEdgeRules() {}

    /** @param bundleAnnotations those of the bundle's metadata directory */
    static void check(
            ManifestField csv, Optional<ManifestField> bundleAnnotations, BundleFindingReporter bundleFindings) {
        Stream.concat(PLACES.stream().map(csv::at), bundleAnnotations.stream())
                .forEach(place -> place.keys()
                        .forEach(key -> intended(csv, place.get(key))
                                .ifPresent(edge -> bundleFindings.add(
                                        CheckRule.MISPLACED_EDGE,
                                        place.get(key),
                                        key + " is ignored here, and gives no upgrade edge",
                                        "use " + csv.at(edge.inCsv()) + " in the CSV"))));
    }

    static boolean reports(ManifestField csv, ManifestField field) {
        return PLACES.contains(JsonPointer.compile(field.pointer()).head().toString())
                && intended(csv, field).isPresent();
    }

    /** Empty also for a key that is empty, or only repeats the real field. A wrong letter case has its own rule. */
    private static Optional<UpgradeEdgeField> intended(ManifestField csv, ManifestField field) {
        return UpgradeEdgeField.resembledBy(
                        JsonPointer.compile(field.pointer()).last().getMatchingProperty())
                .filter(edge ->
                        edge != UpgradeEdgeField.SKIP_RANGE || !field.pointer().equalsIgnoreCase(edge.inCsv()))
                .filter(edge -> !field.text().isEmpty() || !field.json().isEmpty())
                .filter(edge -> !field.json().equals(csv.at(edge.inCsv()).json()));
    }
}
