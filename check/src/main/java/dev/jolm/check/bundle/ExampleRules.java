package dev.jolm.check.bundle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.catalog.bundle.BundleProperties;
import dev.jolm.catalog.files.Field;
import dev.jolm.check.finding.Level;
import dev.jolm.check.finding.Rule;
import dev.jolm.model.Crd;
import dev.jolm.model.Gvk;
import dev.jolm.model.InputException;
import dev.jolm.model.Json;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Text;
import dev.jolm.model.yaml.Document;
import dev.jolm.planner.crd.CrdSchema;
import dev.jolm.planner.render.BundleKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks the examples in a CSV's annotation, which consoles offer to users unchanged. */
final class ExampleRules {
    private static final int SHOWN = 3;

    private final Subject bundle;
    private final Spot annotation;
    private final Notes notes;
    private final Map<Gvk, CrdSchema> compiled = new HashMap<>();

    private ExampleRules(Subject bundle, Spot annotation, Notes notes) {
        this.bundle = bundle;
        this.annotation = annotation;
        this.notes = notes;
    }

    static void check(Subject bundle, Notes notes) {
        Spot usual = bundle.annotation("alm-examples");
        Spot other = bundle.annotation("olm.examples");
        if (usual.isPresent() && other.isPresent()) {
            notes.add(Rule.GOOD_PRACTICE, other, "olm.examples is ignored when alm-examples is set", "keep one");
        }
        var rules = new ExampleRules(bundle, usual.isPresent() || !other.isPresent() ? usual : other, notes);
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
            notes.add(
                    Rule.EXAMPLE_INVALID,
                    annotation,
                    "the examples are not a list of objects",
                    "write them as [{...}, {...}]");
        } catch (InputException e) {
            notes.add(
                    Rule.EXAMPLE_INVALID,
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
                bundle.all(BundleKind.CRD).stream()
                        .filter(crd -> BundleProperties.crdApis(crd.json()).contains(example.gvk()))
                        .findFirst()
                        .ifPresent(crd -> check(example, crd));
            } else {
                notes.add(
                        Rule.EXAMPLE_FOREIGN,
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
            notes.add(
                    Rule.EXAMPLE_MISSING,
                    annotation,
                    "there is no example of " + Text.list(missing, SHOWN),
                    "add one of each to the annotation alm-examples");
        }
    }

    private void check(KubeObject example, Subject.Manifest crd) {
        JsonNode schema = Crd.of(crd).serves(example.gvk().version())
                ? Crd.of(crd).schema(example.gvk().version())
                : Json.object();
        try {
            check(example, schema);
        } catch (InputException e) {
            notes.add(
                    Rule.CRD_INVALID,
                    crd.source().at("/spec/versions"),
                    "the schema of " + crd.name() + " is malformed: " + e.getMessage(),
                    "fix that keyword");
        }
    }

    private void check(KubeObject example, JsonNode schema) {
        Spot root = Spot.of(
                Field.of(Document.at(annotation.location(), example.json().without("status"))));
        String subject = "the example " + (example.kind() + " " + example.name()).strip();
        List<String> rejected =
                compiled.computeIfAbsent(example.gvk(), api -> new CrdSchema(schema)).check(root.json()).stream()
                        .map(violation -> Schemas.cause(root, violation))
                        .toList();
        if (!rejected.isEmpty()) {
            // An empty spec is a template for the user to fill in, and is not expected to be valid.
            notes.as(example.json().path("spec").isEmpty() ? Level.NOTE : Level.WARNING)
                    .add(
                            Rule.EXAMPLE_INVALID,
                            annotation,
                            subject + " is rejected by its CRD: " + Text.list(rejected, SHOWN),
                            "fix the example or the CRD's schema");
        }
        List<Spot> unknown = new ArrayList<>();
        Schemas.unknownFields(root, schema, (field, known) -> unknown.add(field));
        if (!unknown.isEmpty()) {
            notes.add(
                    Rule.EXAMPLE_INVALID,
                    annotation,
                    subject + " has fields that its CRD does not define: " + Text.list(unknown, SHOWN),
                    "remove them, or add them to the CRD's schema");
        }
    }
}
