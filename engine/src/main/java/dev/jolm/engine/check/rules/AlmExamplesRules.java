package dev.jolm.engine.check.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Crd;
import dev.jolm.api.Gvk;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.v0.CsvExamples;
import dev.jolm.api.yaml.YamlDocument;
import dev.jolm.catalog.bundle.BundlePropertyExtractor;
import dev.jolm.catalog.files.DocumentField;
import dev.jolm.engine.check.finding.CheckRule;
import dev.jolm.engine.check.finding.FindingSeverity;
import dev.jolm.engine.crd.CrdSchemaValidator;
import dev.jolm.engine.render.BundleObjectKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the examples in a CSV's annotation, which consoles offer to users unchanged. */
final class AlmExamplesRules {
    private static final int SHOWN = 3;

    private final BundleUnderCheck bundle;
    private final ManifestField annotation;
    private final BundleFindingReporter bundleFindings;
    private final Map<Gvk, CrdSchemaValidator> compiled = new HashMap<>();

    private AlmExamplesRules(BundleUnderCheck bundle, ManifestField annotation, BundleFindingReporter bundleFindings) {
        this.bundle = bundle;
        this.annotation = annotation;
        this.bundleFindings = bundleFindings;
    }

    static void check(BundleUnderCheck bundle, BundleFindingReporter bundleFindings) {
        ManifestField usual = bundle.annotation(CsvExamples.ANNOTATION);
        ManifestField other = bundle.annotation(CsvExamples.ALTERNATIVE);
        if (usual.isPresent() && other.isPresent()) {
            bundleFindings.add(
                    CheckRule.GOOD_PRACTICE, other, "olm.examples is ignored when alm-examples is set", "keep one");
        }
        var rules =
                new AlmExamplesRules(bundle, usual.isPresent() || !other.isPresent() ? usual : other, bundleFindings);
        rules.read().ifPresent(rules::check);
    }

    private Optional<List<KubeObject>> read() {
        if (annotation.text().isBlank()) {
            return Optional.of(List.of());
        }
        try {
            JsonNode list = Json.parse(annotation.text());
            if (list.isArray() && list.valueStream().allMatch(JsonNode::isObject)) {
                return Optional.of(list.valueStream()
                        .map(item -> new KubeObject((ObjectNode) item))
                        .toList());
            }
            bundleFindings.add(
                    CheckRule.EXAMPLE_INVALID,
                    annotation,
                    "the examples are not a list of objects",
                    "write them as [{...}, {...}]");
        } catch (InputException e) {
            bundleFindings.add(
                    CheckRule.EXAMPLE_INVALID,
                    annotation,
                    "the examples are " + e.getMessage(),
                    "write them as a JSON list of objects");
        }
        return Optional.empty();
    }

    private void check(List<KubeObject> examples) {
        List<Gvk> provided = bundle.csv().providedApis();
        for (KubeObject example : examples) {
            if (provided.contains(example.gvk())) {
                bundle.all(BundleObjectKind.CRD).stream()
                        .filter(crd ->
                                BundlePropertyExtractor.crdApis(crd.json()).contains(example.gvk()))
                        .findFirst()
                        .ifPresent(crd -> check(example, crd));
            } else {
                bundleFindings.add(
                        CheckRule.EXAMPLE_FOREIGN,
                        annotation,
                        "the example " + example.name() + " is a " + example.gvk() + ", which the CSV does not own",
                        "fix its apiVersion and kind, or remove it");
            }
        }
        List<String> missing = provided.stream()
                .map(Gvk::kind)
                .distinct()
                .filter(kind ->
                        examples.stream().noneMatch(example -> example.kind().equals(kind)))
                .toList();
        if (!missing.isEmpty()) {
            bundleFindings.add(
                    CheckRule.EXAMPLE_MISSING,
                    annotation,
                    "there is no example of " + UntrustedTextFormatter.list(missing, SHOWN),
                    "add one of each to the annotation alm-examples");
        }
    }

    private void check(KubeObject example, BundleUnderCheck.Manifest crd) {
        JsonNode schema = Crd.of(crd).serves(example.gvk().version())
                ? Crd.of(crd).schema(example.gvk().version())
                : Json.object();
        try {
            check(example, schema);
        } catch (InputException e) {
            bundleFindings.add(
                    CheckRule.CRD_INVALID,
                    crd.source().at("/spec/versions"),
                    "the schema of " + crd.name() + " is malformed: " + e.getMessage(),
                    "fix that keyword");
        }
    }

    private void check(KubeObject example, JsonNode schema) {
        ManifestField root = ManifestField.of(DocumentField.of(
                YamlDocument.at(annotation.location(), example.json().without("status"))));
        String subject = "the example " + (example.kind() + " " + example.name()).strip();
        List<String> rejected =
                compiled
                        .computeIfAbsent(example.gvk(), api -> new CrdSchemaValidator(schema))
                        .check(root.json())
                        .stream()
                        .map(violation -> OpenApiValidationHelpers.cause(root, violation))
                        .toList();
        if (!rejected.isEmpty()) {
            // An empty spec is a template for the user to fill in, and is not expected to be valid.
            bundleFindings
                    .as(example.json().path("spec").isEmpty() ? FindingSeverity.NOTE : FindingSeverity.WARNING)
                    .add(
                            CheckRule.EXAMPLE_INVALID,
                            annotation,
                            subject + " is rejected by its CRD: " + UntrustedTextFormatter.list(rejected, SHOWN),
                            "fix the example or the CRD's schema");
        }
        List<ManifestField> unknown = new ArrayList<>();
        OpenApiValidationHelpers.unknownFields(root, schema, (field, known) -> unknown.add(field));
        if (!unknown.isEmpty()) {
            bundleFindings.add(
                    CheckRule.EXAMPLE_INVALID,
                    annotation,
                    subject + " has fields that its CRD does not define: "
                            + UntrustedTextFormatter.list(unknown, SHOWN),
                    "remove them, or add them to the CRD's schema");
        }
    }
}
