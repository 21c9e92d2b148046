package dev.jolm.catalog.diff;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.v0.CsvSpec;
import dev.jolm.catalog.Bundle;
import dev.jolm.catalog.fbc.CsvMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The differences between two bundles of one name, each as a short phrase. */
public final class BundleDiff {
    private BundleDiff() {}

    /** Every difference, including where the manifests are kept. */
    public static List<String> of(Bundle from, Bundle to) {
        List<String> differences = new ArrayList<>();
        if (!from.image().equals(to.image())) {
            differences.add("image: " + place(from) + " -> " + place(to));
        }
        differences.addAll(content(from, to));
        return differences;
    }

    /** The differences that the two catalog entries show. The manifests of a bundle image are not read. */
    public static List<String> content(Bundle from, Bundle to) {
        List<String> differences = new ArrayList<>();
        compare("property", properties(from), properties(to), differences);
        if (from.details().equals(to.details())) {
            return differences;
        }
        Bundle.Details before = from.details().get();
        Bundle.Details after = to.details().get();
        compare("related image", relatedImages(from, before), relatedImages(to, after), differences);
        if (from.image().isEmpty() && to.image().isEmpty()) {
            if (!before.objects().equals(after.objects())) {
                differences.addAll(manifests(before.objects(), after.objects()));
            }
        } else if (!from.image().equals(to.image()) || !from.image().contains("@")) {
            CsvMetadata.of(before)
                    .ifPresent(old -> CsvMetadata.of(after)
                            .filter(now ->
                                    !Json.canonical(withoutBlanks(old)).equals(Json.canonical(withoutBlanks(now))))
                            .ifPresent(now -> differences.add("CSV metadata changed")));
        }
        return differences;
    }

    /** The objects that were added, removed or changed. */
    private static List<String> manifests(List<ObjectNode> from, List<ObjectNode> to) {
        Map<String, Set<String>> before = byName(from);
        Map<String, Set<String>> after = byName(to);
        List<String> differences = new ArrayList<>();
        compare("manifest", before.keySet(), after.keySet(), differences);
        before.forEach((name, content) -> {
            if (!content.equals(after.getOrDefault(name, content))) {
                differences.add("manifest " + name + " changed");
            }
        });
        return differences;
    }

    private static void compare(String what, Set<String> before, Set<String> after, List<String> differences) {
        before.stream()
                .filter(item -> !after.contains(item))
                .sorted()
                .forEach(item -> differences.add(what + " " + item + " removed"));
        after.stream()
                .filter(item -> !before.contains(item))
                .sorted()
                .forEach(item -> differences.add(what + " " + item + " added"));
    }

    private static String place(Bundle bundle) {
        return bundle.image().isEmpty() ? "(embedded)" : bundle.image();
    }

    private static Set<String> properties(Bundle bundle) {
        return bundle.properties().stream()
                .map(property -> property.type() + " " + Json.canonical(property.value()))
                .collect(toSet());
    }

    private static Set<String> relatedImages(Bundle bundle, Bundle.Details details) {
        return details.relatedImages().stream()
                .map(CsvSpec.RelatedImage::image)
                .filter(image -> !image.equals(bundle.image()))
                .collect(toSet());
    }

    private static Map<String, Set<String>> byName(List<ObjectNode> objects) {
        return objects.stream()
                .collect(groupingBy(
                        object -> new KubeObject(object).describe(),
                        TreeMap::new,
                        Collectors.mapping(Json::canonical, toSet())));
    }

    /** opm writes an empty value for some fields that a CSV omits, and omits some that a CSV leaves empty. */
    private static JsonNode withoutBlanks(JsonNode node) {
        if (node.isArray()) {
            return Json.array()
                    .addAll(Json.items(node).map(BundleDiff::withoutBlanks).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode kept = Json.object();
        node.properties().forEach(field -> {
            JsonNode value = withoutBlanks(field.getValue());
            if (value.isContainerNode()
                    ? !value.isEmpty()
                    : !value.isNull() && !value.asText().isEmpty()) {
                kept.set(field.getKey(), value);
            }
        });
        return kept;
    }
}
