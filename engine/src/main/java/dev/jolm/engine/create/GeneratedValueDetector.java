package dev.jolm.engine.create;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.engine.check.finding.FindingSeverity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Finds what a chart makes up anew each time, such as passwords, by comparing two renderings. */
public final class GeneratedValueDetector {
    private GeneratedValueDetector() {}

    /**
     * Derives a bundle from the first rendering, with an error for each value that the second would change.
     *
     * @param derive derives a bundle from a rendering
     */
    public static GeneratedBundle derive(
            List<KubeObject> first, List<KubeObject> second, Function<List<KubeObject>, GeneratedBundle> derive) {
        if (first.equals(second)) {
            return derive.apply(first);
        }
        List<CreationFinding> findings = new ArrayList<>();
        Map<String, KubeObject> again = byName(second);
        byName(first).forEach((name, object) -> {
            if (BuiltInTypes.DEPLOYMENT.matches(object.gvk()) && again.containsKey(name)) {
                dropRestartTriggers(object, requireNonNull(again.get(name)), findings);
            }
        });
        GeneratedBundle bundle = derive.apply(first);
        Map<String, KubeObject> other = byName(derive.apply(second).objects());
        for (KubeObject object : bundle.objects()) {
            Map<String, String> values =
                    ManifestTrees.strings(other.getOrDefault(ObjectPattern.of(object), new KubeObject(Json.object()))
                            .json());
            List<String> fields = ManifestTrees.strings(object.json()).entrySet().stream()
                    .filter(field -> !field.getValue().equals(values.get(field.getKey()))
                            && !field.getKey().endsWith(HandWrittenCsv.GENERATED))
                    .map(Map.Entry::getKey)
                    .toList();
            if (!fields.isEmpty()) {
                findings.add(new CreationFinding(
                        FindingSeverity.ERROR,
                        ObjectPattern.of(object),
                        "gets a new " + UntrustedTextFormatter.list(fields, 3)
                                + " each time the chart is rendered, and a bundle would publish one value for every install",
                        "have the chart use an existing Secret, or set the value with --set if it is no secret"));
            }
        }
        return bundle.with(findings);
    }

    /** Charts put a checksum of a generated Secret, or a random value, on pods to restart them. */
    private static void dropRestartTriggers(KubeObject first, KubeObject second, List<CreationFinding> findings) {
        String pointer = "/spec/template/metadata/annotations";
        if (first.json().at(pointer) instanceof ObjectNode ours
                && second.json().at(pointer) instanceof ObjectNode theirs) {
            for (String key : Json.textMap(ours).keySet()) {
                if (!ours.path(key).equals(theirs.path(key))) {
                    ours.remove(key);
                    theirs.remove(key);
                    findings.add(new CreationFinding(
                            FindingSeverity.NOTE,
                            ObjectPattern.of(first),
                            "loses the pod annotation " + key + ", which changes each time the chart is rendered",
                            ""));
                }
            }
        }
    }

    private static Map<String, KubeObject> byName(List<KubeObject> objects) {
        return objects.stream()
                .collect(toMap(ObjectPattern::of, object -> object, (first, last) -> last, TreeMap::new));
    }
}
