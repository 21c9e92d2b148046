package dev.jolm.engine.patch;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.catalog.fbc.ImageReferenceValidator;
import java.util.Comparator;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces the start of image names. A tag or digest is never changed. */
public final class ImageRewrites {
    public static final ImageRewrites NONE = new ImageRewrites(List.of());

    /** By convention, a variable with this prefix names an image that the operator runs. */
    public static final String RELATED_IMAGE_PREFIX = "RELATED_IMAGE_";

    private static final String DOCKER_HUB = "docker.io";
    private static final int MAX_RULES = 100;

    /** A word in a flag such as {@code --image=NAME}, or in a list or map of images. */
    private static final Pattern WORD = Pattern.compile("[^\\s=,;\"']++");

    private record Rule(String prefix, String replacement) {}

    /** The first that matches is used. */
    private final List<Rule> rules;

    private ImageRewrites(List<Rule> rules) {
        this.rules = rules;
    }

    /**
     * Reads rules of the form {@code PREFIX=REPLACEMENT}, separated by commas or white space.
     *
     * @param source the annotation or flag, for messages
     * @throws InputException if one is malformed
     */
    public static ImageRewrites parse(String text, String source) {
        List<Rule> rules = Stream.of(text.split("[,\\s]+"))
                .filter(rule -> !rule.isEmpty())
                .map(rule -> rule(rule, source))
                .distinct()
                .sorted(Comparator.comparingInt(rule -> -rule.prefix.length()))
                .toList();
        if (rules.size() > MAX_RULES
                || rules.stream().map(Rule::prefix).distinct().count() < rules.size()) {
            throw new InputException(source + " must have one rule for each prefix, and at most " + MAX_RULES);
        }
        return new ImageRewrites(rules);
    }

    /** These rules, and the others for an image that none of these matches. */
    public ImageRewrites orElse(ImageRewrites others) {
        return new ImageRewrites(
                Stream.concat(rules.stream(), others.rules.stream()).toList());
    }

    public String rewrite(String image) {
        String full = hasRegistry(image) ? image : DOCKER_HUB + "/" + image;
        String qualified = full.startsWith(DOCKER_HUB + "/") && full.lastIndexOf('/') == DOCKER_HUB.length()
                ? DOCKER_HUB + "/library" + full.substring(DOCKER_HUB.length())
                : full;
        return rules.stream()
                .filter(rule -> isBelow(qualified, rule.prefix) && ImageReferenceValidator.isWellFormed(image))
                .map(rule -> rule.replacement + qualified.substring(rule.prefix.length()))
                .findFirst()
                .orElse(image);
    }

    /** Rewrites a pod's own images, and those that it is told to run in variables and arguments. */
    public void applyTo(JsonNode pod) {
        if (rules.isEmpty()) {
            return;
        }
        for (String list : StrategicMergePatch.CONTAINER_LISTS) {
            for (JsonNode container : pod.path(list)) {
                edit(container, "image", this::rewrite);
                for (JsonNode variable : container.path("env")) {
                    boolean isImage = variable.path("name").asText().startsWith(RELATED_IMAGE_PREFIX)
                            && ImageReferenceValidator.isWellFormed(
                                    variable.path("value").asText());
                    edit(variable, "value", isImage ? this::rewrite : this::rewriteWords);
                }
                Stream.of("command", "args").forEach(field -> rewriteItems(container.path(field)));
            }
        }
        Json.items(pod.path("volumes")).forEach(volume -> edit(volume.path("image"), "reference", this::rewrite));
    }

    private void rewriteItems(JsonNode list) {
        for (int i = 0; i < list.size(); i++) {
            if (list instanceof ArrayNode items && items.get(i).isTextual()) {
                items.set(i, rewriteWords(items.get(i).asText()));
            }
        }
    }

    /** Any word is a valid short name, so only those with a registry count as images. */
    private String rewriteWords(String text) {
        return WORD.matcher(text)
                .replaceAll(word ->
                        Matcher.quoteReplacement(hasRegistry(word.group()) ? rewrite(word.group()) : word.group()));
    }

    private static void edit(JsonNode parent, String field, UnaryOperator<String> change) {
        if (parent instanceof ObjectNode object && object.path(field).isTextual()) {
            object.put(field, change.apply(object.path(field).asText()));
        }
    }

    /** After a bare host, a colon starts a port and not a tag. */
    private static boolean isBelow(String image, String prefix) {
        return image.equals(prefix)
                || Stream.of("/", "@", prefix.contains("/") ? ":" : "/")
                        .anyMatch(next -> image.startsWith(prefix + next));
    }

    private static boolean hasRegistry(String image) {
        String first = image.substring(0, Math.max(0, image.indexOf('/')));
        return first.contains(".") || first.contains(":") || first.equals("localhost");
    }

    private static Rule rule(String text, String source) {
        List<String> sides = Stream.of(text.split("=", -1))
                .map(side -> side.endsWith("/") ? side.substring(0, side.length() - 1) : side)
                .toList();
        if (sides.size() != 2
                || !sides.stream()
                        .allMatch(
                                side -> hasRegistry(side + "/") && ImageReferenceValidator.isWellFormed(side + "/a"))) {
            throw new InputException(
                    source + " has the invalid rule \"" + UntrustedTextFormatter.shorten(text, 200) + "\"",
                    "write PREFIX=REPLACEMENT, each a registry with an optional path and no tag, such as registry.example/team=mirror.example/team");
        }
        return new Rule(sides.get(0), sides.get(1));
    }
}
