package dev.jolm.engine.create;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the images that an operator runs, or is told to run. */
final class RelatedImageFinder {
    private static final String RELATED = "RELATED_IMAGE_";
    private static final Pattern SEPARATORS = Pattern.compile("[\\s=,;\"'\\[\\]{}]+");
    private static final Pattern WITH_REGISTRY = Pattern.compile("[^/]+[.:][^/]+/.+[:@].+");
    private static final Pattern WITH_TAG = Pattern.compile(".+/.+[:@].+|[^.:]+:.*\\D.*");

    private RelatedImageFinder() {}

    /** Each image with a unique name for it, in the order of the images. */
    static SortedMap<String, String> find(List<KubeObject> deployments, List<KubeObject> others) {
        SortedMap<String, String> names = new TreeMap<>();
        BiConsumer<String, String> add = (image, wanted) -> {
            String stem = wanted.toLowerCase(Locale.ROOT).replace('_', '-');
            String name = stem;
            for (int i = 2; names.containsValue(name); i++) {
                name = stem + "-" + i;
            }
            if (ImageReferenceValidator.isWellFormed(image)) {
                names.putIfAbsent(image, name);
            }
        };
        List<ObjectNode> containers = deployments.stream()
                .flatMap(deployment -> ManifestTrees.containers(deployment).stream())
                .toList();
        containers.forEach(container -> add.accept(
                container.path("image").asText(), container.path("name").asText()));
        Consumer<String> addMentioned =
                image -> add.accept(image, image.replaceAll("@.*|:[^/]*$", "").replaceFirst(".*/", ""));
        for (ObjectNode container : containers) {
            for (JsonNode variable : container.path("env")) {
                String name = variable.path("name").asText();
                if (name.startsWith(RELATED)) {
                    add.accept(Json.text(variable.path("value")), name.substring(RELATED.length()));
                }
                mentioned(name, Json.text(variable.path("value"))).forEach(addMentioned);
            }
            String previous = "";
            for (String word : Stream.of("command", "args")
                    .flatMap(field -> Json.texts(container.path(field)).stream())
                    .toList()) {
                mentioned(previous.contains("=") ? "" : previous, word).forEach(addMentioned);
                previous = word;
            }
        }
        others.stream()
                .filter(object -> BuiltInTypes.CONFIG_MAP.matches(object.gvk()))
                .flatMap(map -> new TreeMap<>(Json.textMap(map.json().path("data"))).entrySet().stream())
                .flatMap(entry -> mentioned(entry.getKey(), entry.getValue()))
                .forEach(addMentioned);
        return names;
    }

    /** A word counts if it names a registry and a tag, or has a tag and belongs to a setting about images. */
    private static Stream<String> mentioned(String key, String text) {
        return text.lines().flatMap(line -> {
            boolean aboutImages = (key + line).toLowerCase(Locale.ROOT).contains("image");
            return SEPARATORS
                    .splitAsStream(line)
                    .filter(ImageReferenceValidator::isWellFormed)
                    .filter(word -> (aboutImages ? WITH_TAG : WITH_REGISTRY)
                            .matcher(word)
                            .matches());
        });
    }
}
