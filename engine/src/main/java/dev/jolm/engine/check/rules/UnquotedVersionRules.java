package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.core.JsonPointer;
import dev.jolm.catalog.fbc.BundlePropertyValidator;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.check.finding.CheckRule;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds numbers such as {@code 4.10} whose digits only jolm keeps. Those in properties are found when they are read. */
final class UnquotedVersionRules {
    private UnquotedVersionRules() {}

    /** Call this before the CSV is read as a manifest, which turns such numbers into strings. */
    static void check(
            ManifestField csv, Optional<ManifestField> bundleAnnotations, BundleFindingReporter bundleFindings) {
        Stream<ManifestField> entries = Stream.concat(
                        Stream.of(csv.at("/metadata/labels"), csv.at("/metadata/annotations")),
                        bundleAnnotations.stream())
                .flatMap(map -> map.keys().stream().map(map::get));
        Stream.concat(entries, Stream.of("/spec/version", "/spec/release").map(csv::at))
                .filter(field -> field.json().isFloatingPointNumber())
                .forEach(field -> {
                    DocumentField number = field.document();
                    for (JsonPointer step = JsonPointer.compile(field.pointer()); !step.matches(); step = step.tail()) {
                        number = number.get(step.getMatchingProperty());
                    }
                    if (!number.rawText().equals(number.json().asText())) {
                        bundleFindings.add(
                                CheckRule.UNQUOTED_VERSION,
                                field.location(),
                                BundlePropertyValidator.unquotedVersion(field.toString(), number));
                    }
                });
    }
}
