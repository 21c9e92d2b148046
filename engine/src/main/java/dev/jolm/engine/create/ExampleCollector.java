package dev.jolm.engine.create;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Collects the custom resources that become the CSV's {@code alm-examples}. */
final class ExampleCollector {
    private ExampleCollector() {}

    /**
     * Takes the source's instances of the operator's own APIs.
     *
     * @param chart a chart installs its custom resources, unlike a folder of samples
     */
    static List<KubeObject> take(SourceObjects source, Predicate<Gvk> isOwned, Optional<ChartDetails> chart) {
        List<KubeObject> examples = new ArrayList<>(source.where(object -> isOwned.test(object.gvk())));
        for (KubeObject example : examples) {
            source.take(example);
            source.report(
                    chart.isPresent() ? FindingSeverity.WARNING : FindingSeverity.NOTE,
                    ObjectPattern.of(example),
                    "becomes an example, and is not installed",
                    chart.isPresent() ? "tell users to create it if the operator needs it" : "");
            if (example.metadata() instanceof ObjectNode metadata) {
                metadata.remove("namespace");
            }
        }
        chart.stream()
                .flatMap(details -> details.examples().stream())
                .filter(example -> isOwned.test(example.gvk()))
                .forEach(examples::add);
        return examples;
    }

    /** A JSON list, indented so that a change shows well in a diff. */
    static String annotation(List<KubeObject> examples) {
        var indenter = new DefaultIndenter("  ", "\n");
        var layout = new DefaultPrettyPrinter(
                        Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER))
                .withArrayIndenter(indenter)
                .withObjectIndenter(indenter);
        try {
            return Json.MAPPER
                    .writer(layout)
                    .writeValueAsString(examples.stream()
                            .map(example -> ManifestTrees.sorted(example.json()))
                            .toList());
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
