package dev.jolm.client.mirror;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.catalog.BundleManifests;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import dev.jolm.registry.RegistryException;
import dev.jolm.registry.oci.ImageReference;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the images that a bundle mentions, in variables, arguments and examples, but does not declare. */
final class UndeclaredImageFinder {
    private static final Pattern WORD = Pattern.compile("[^\\s=,;\"'`{}()\\\\]++");

    private UndeclaredImageFinder() {}

    /** Each image as it is written, with where it is first mentioned. */
    static SortedMap<String, String> find(BundleManifests bundle, Collection<String> declared) {
        SortedMap<String, String> found = new TreeMap<>();
        JsonNode csv = bundle.csv().json();
        for (JsonNode deployment : csv.at("/spec/install/spec/deployments")) {
            JsonNode pod = deployment.at("/spec/template/spec");
            Stream.of("initContainers", "containers")
                    .flatMap(list -> Json.items(pod.path(list)))
                    .forEach(container -> inContainer(container, found));
            Json.items(pod.path("volumes"))
                    .forEach(volume -> asImage(volume.at("/image/reference"), "an image volume", found));
        }
        inText(csv.at("/metadata/annotations/containerImage"), "the annotation containerImage", found);
        inText(csv.at("/metadata/annotations/alm-examples"), "the annotation alm-examples", found);
        bundle.others().stream()
                .filter(object -> object.kind().equals("ConfigMap"))
                .forEach(
                        object -> object.json().path("data").forEach(value -> inText(value, object.describe(), found)));

        List<ImageReference> known =
                declared.stream().flatMap(image -> parse(image).stream()).toList();
        found.keySet().removeIf(image -> known.stream().anyMatch(other -> isSame(ImageReference.parse(image), other)));
        return found;
    }

    private static void inContainer(JsonNode container, Map<String, String> found) {
        for (JsonNode variable : container.path("env")) {
            String name = Json.text(variable.path("name"));
            JsonNode value = variable.path("value");
            // The name is what tells a short image name, such as redis:7, from a host and its port.
            if (name.startsWith("RELATED_IMAGE_")
                    || (name.endsWith("IMAGE") && Json.text(value).contains(":"))) {
                asImage(value, "the variable " + name, found);
            }
            inText(value, "the variable " + name, found);
            if (name.endsWith("IMAGES")) {
                taggedWords(value).forEach(word -> found.putIfAbsent(word, "the variable " + name));
            }
        }
        Stream.of("command", "args")
                .flatMap(field -> Json.items(container.path(field)))
                .forEach(argument -> inText(argument, "an argument", found));
    }

    private static void asImage(JsonNode value, String place, Map<String, String> found) {
        if (parse(Json.text(value)).isPresent()) {
            found.putIfAbsent(Json.text(value), place);
        }
    }

    /** Labels and API groups look like images too, so a word needs both a registry and a tag or digest. */
    private static void inText(JsonNode text, String place, Map<String, String> found) {
        taggedWords(text).filter(ImageReference::namesRegistry).forEach(word -> found.putIfAbsent(word, place));
    }

    private static Stream<String> taggedWords(JsonNode text) {
        return WORD.matcher(Json.text(text))
                .results()
                .map(MatchResult::group)
                .filter(word -> word.lastIndexOf(':') > word.lastIndexOf('/')
                        && parse(word).isPresent());
    }

    private static boolean isSame(ImageReference mentioned, ImageReference declared) {
        return mentioned.name().equals(declared.name())
                && mentioned.digest().equals(declared.digest())
                && (mentioned.isPinned() || mentioned.tag().equals(declared.tag()));
    }

    private static Optional<ImageReference> parse(String text) {
        try {
            return ImageReferenceValidator.isWellFormed(text)
                    ? Optional.of(ImageReference.parse(text))
                    : Optional.empty();
        } catch (RegistryException notAnImage) {
            return Optional.empty();
        }
    }
}
