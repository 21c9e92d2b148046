package dev.jolm.engine.preview;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.patch.Patch;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.yaml.YamlWriter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** Compares objects as YAML, ignoring the bookkeeping fields of the API server and jolm. */
public final class ObjectDiffFormatter {
    private static final int CONTEXT_LINES = 2;
    private static final int HEADER_LINES = 2;
    private static final int MAX_LINES_SHOWN = 2_000;

    /** Diff time is quadratic in the number of differing lines. */
    private static final int MAX_LINES_DIFFERING = 3_000;

    private static final List<String> OWN_KEYS = List.of(
            Labels.JOLM_PREFIX,
            Labels.COMPONENT_PREFIX,
            Labels.INSTALLED_ALONGSIDE_PREFIX,
            "olm.",
            "olmcahash",
            "deployment.kubernetes.io/revision",
            "kubectl.kubernetes.io/last-applied-configuration");

    private ObjectDiffFormatter() {}

    /**
     * A unified diff; empty if nothing differs. It never contains a Secret's values.
     *
     * @param inherited the keys of annotations that pods inherit from their CSV
     */
    public static String between(Resource live, Resource next, Set<String> inherited) {
        ObjectNode before = comparable(live, inherited);
        ObjectNode after = comparable(next, inherited);
        if (before.equals(after)) {
            return "";
        }
        if (BuiltInTypes.SECRET.matches(live.gvk())) {
            hideValues(before, after);
        }
        return unified(lines(before), lines(after));
    }

    private static ObjectNode comparable(Resource object, Set<String> inherited) {
        ObjectNode content = object.json().deepCopy();
        content.remove(List.of("apiVersion", "kind", "status"));
        content.withObjectProperty("metadata").retain("labels", "annotations");
        dropKeys(content, key -> false);
        if (content.at("/spec/template") instanceof ObjectNode template) {
            dropKeys(template, inherited::contains);
        }
        return content;
    }

    private static void dropKeys(ObjectNode owner, Predicate<String> inherited) {
        ObjectNode metadata = owner.withObjectProperty("metadata");
        Predicate<String> own = key -> OWN_KEYS.stream().anyMatch(key::startsWith);
        metadata.withObjectProperty("labels").properties().removeIf(label -> own.test(label.getKey()));
        metadata.withObjectProperty("annotations")
                .properties()
                .removeIf(annotation -> own.or(inherited).test(annotation.getKey()));
        metadata.removeIf(value -> value.isContainerNode() && value.isEmpty());
        if (metadata.isEmpty()) {
            owner.remove("metadata");
        }
    }

    private static void hideValues(ObjectNode before, ObjectNode after) {
        for (String field : List.of("data", "stringData")) {
            JsonNode earlier = before.path(field);
            after.path(field)
                    .properties()
                    .forEach(entry -> entry.setValue(TextNode.valueOf(
                            entry.getValue().equals(earlier.get(entry.getKey())) ? "(hidden)" : "(hidden, new)")));
            earlier.properties().forEach(entry -> entry.setValue(TextNode.valueOf("(hidden)")));
        }
    }

    private static List<String> lines(ObjectNode object) {
        return object.isEmpty()
                ? List.of()
                : YamlWriter.write(Json.parse(Json.canonical(object))).lines().toList();
    }

    private static String unified(List<String> before, List<String> after) {
        Optional<List<String>> diff = BoundedComparison.patch(before, after, MAX_LINES_DIFFERING)
                .map(patch -> UnifiedDiffUtils.generateUnifiedDiff("", "", before, patch, CONTEXT_LINES));
        if (diff.isEmpty()) {
            return "... more than " + MAX_LINES_DIFFERING + " lines differ, too many to show";
        }
        List<String> hunks = diff.get().stream().skip(HEADER_LINES).toList();
        String shown = hunks.stream().limit(MAX_LINES_SHOWN).collect(joining("\n"));
        return hunks.size() > MAX_LINES_SHOWN
                ? shown + "\n... " + (hunks.size() - MAX_LINES_SHOWN) + " more lines"
                : shown;
    }

    /** Aborts a diff that has too many differences. */
    private static final class BoundedComparison implements DiffAlgorithmListener {
        private final int maxEdits;

        private BoundedComparison(int maxEdits) {
            this.maxEdits = maxEdits;
        }

        static Optional<Patch<String>> patch(List<String> before, List<String> after, int maxEdits) {
            try {
                return Optional.of(DiffUtils.diff(before, after, new BoundedComparison(maxEdits)));
            } catch (CancellationException tooMany) {
                return Optional.empty();
            }
        }

        @Override
        public void diffStart() {}

        @Override
        public void diffStep(int edits, int most) {
            if (edits > maxEdits) {
                throw new CancellationException();
            }
        }

        @Override
        public void diffEnd() {}
    }
}
