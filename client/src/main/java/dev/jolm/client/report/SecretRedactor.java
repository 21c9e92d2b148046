package dev.jolm.client.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.upgrade.UpgradeAnnotations;
import dev.jolm.api.v0.CsvExamples;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.engine.patch.ImageRewrites;
import dev.jolm.engine.render.DeploymentSettings;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Removes credentials from objects and text. It blanks the fields where people put them, and also known values
 * wherever they are repeated, since an operator's crash message ends up in statuses, Events and logs.
 */
final class SecretRedactor {
    static final String REDACTED = "REDACTED";

    /** Shorter values, such as {@code admin}, occur in names and inside other words. */
    private static final int MIN_LENGTH = 6;

    private static final Pattern URL_CREDENTIALS = Pattern.compile("(?<=://)[^/\\s\"]{1,512}@");
    private static final Pattern SETTING = Pattern.compile("(?m)^[^=:\\n]{1,80}[=:][ \"']*([^\\s\"']+)");
    private static final Pattern PAIR = Pattern.compile("=[\"']?([^\\s\"';&,]++)");
    private static final Pattern URL_PASSWORD = Pattern.compile("://[^/:\\s]{0,256}:([^/\\s]{1,256})@");
    private static final Pattern JSON_STRING_FIELD = Pattern.compile("\": *\"([^\"]+)\"");
    private static final Pattern TOKEN = Pattern.compile("[\\p{L}\\p{N}]++|\\S");
    private static final Pattern WORD = Pattern.compile("[^\\s\"',{}\\[\\]]++");
    private static final Pattern HARMLESS_VARIABLE =
            Pattern.compile(ImageRewrites.RELATED_IMAGE_PREFIX + ".*|OPERATOR_CONDITION_NAME|WATCH_NAMESPACE");

    /** Fields that hold whole manifests, patches or a copy of {@code spec.config} as text. */
    private static final Set<String> EMBEDDED = Stream.concat(
                    Stream.of(
                            "kubectl.kubernetes.io/last-applied-configuration",
                            CsvExamples.ANNOTATION,
                            CsvExamples.ALTERNATIVE,
                            "manifest",
                            UpgradeAnnotations.PATCHES),
                    DeploymentSettings.ANNOTATIONS.stream())
            .collect(Collectors.toUnmodifiableSet());

    /** Fields whose text a program wrote for people. */
    private static final Set<String> MESSAGES = Set.of("message", "note", "evidence");

    /** Values to hide anywhere, by their first characters. */
    private final Map<String, Set<String>> byPrefix = new HashMap<>();

    /** Values to hide only as whole words in messages and logs, by their first token. */
    private final Map<String, Set<String>> byToken = new HashMap<>();

    /** Remembers a Secret's values, also encoded, and the parts of a value that is a configuration file. */
    void learn(Resource secret) {
        boolean token = secret.text("/type").equals("kubernetes.io/service-account-token");
        Json.textMap(secret.json().path("data")).forEach((key, encoded) -> {
            if (!(token && key.equals("namespace"))) {
                String value = new String(Base64.getDecoder().decode(encoded), UTF_8).strip();
                if (value.length() < MIN_LENGTH) {
                    addWord(value);
                    addWord(encoded);
                }
                add(encoded);
                value.lines().forEach(this::add);
                Stream.of(SETTING, PAIR, URL_PASSWORD, JSON_STRING_FIELD)
                        .flatMap(pattern -> pattern.matcher(value).results())
                        .forEach(setting -> add(setting.group(1)));
            }
        });
    }

    /** Remembers the values in a Subscription's variables and patches, which a rejection may quote. */
    void learnSettings(Resource subscription) {
        Stream.concat(
                        values(subscription.json().at("/spec/config/env")),
                        subscription.annotation(UpgradeAnnotations.PATCHES).stream()
                                .flatMap(SecretRedactor::valuesInYaml))
                .filter(value -> value.length() >= MIN_LENGTH)
                .forEach(this::addWord);
    }

    private static Stream<String> valuesInYaml(String text) {
        try {
            return Yaml.read(text, UpgradeAnnotations.PATCHES).stream()
                    .flatMap(document -> Stream.concat(
                            values(document.json()),
                            document.json().findValues("patch").stream()
                                    .filter(JsonNode::isTextual)
                                    .flatMap(nested -> valuesInYaml(nested.textValue()))));
        } catch (InputException malformed) {
            return WORD.matcher(text).results().map(word -> word.group());
        }
    }

    private static Stream<String> values(JsonNode node) {
        return node.findValues("value").stream().flatMap(SecretRedactor::scalars);
    }

    private static Stream<String> scalars(JsonNode node) {
        return node.isValueNode()
                ? Stream.of(node.asText())
                : node.valueStream().flatMap(SecretRedactor::scalars);
    }

    private void add(String value) {
        if (value.strip().length() >= MIN_LENGTH) {
            forms(value)
                    .forEach(form -> byPrefix.computeIfAbsent(form.substring(0, MIN_LENGTH), any -> new HashSet<>())
                            .add(form));
        }
    }

    private void addWord(String value) {
        forms(value)
                .forEach(form -> TOKEN.matcher(form)
                        .results()
                        .limit(1)
                        .forEach(first -> byToken.computeIfAbsent(first.group(), any -> new HashSet<>())
                                .add(form)));
    }

    /** Logs in JSON hold the escaped form. */
    private static Stream<String> forms(String value) {
        return Stream.of(
                value.strip(), new String(JsonStringEncoder.getInstance().quoteAsString(value.strip())));
    }

    /** Redacts a log or a message. */
    String redact(String text) {
        return redact(text, true);
    }

    private String redact(String text, boolean isMessage) {
        var hidden = new BitSet();
        for (int at = 0; at + MIN_LENGTH <= text.length(); at++) {
            for (String value : byPrefix.getOrDefault(text.substring(at, at + MIN_LENGTH), Set.of())) {
                if (text.startsWith(value, at)) {
                    hidden.set(at, at + value.length());
                }
            }
        }
        Matcher token = TOKEN.matcher(text);
        while (isMessage && token.find()) {
            for (String value : byToken.getOrDefault(token.group(), Set.of())) {
                int end = token.start() + value.length();
                if (text.startsWith(value, token.start()) && !isInsideWord(text, end)) {
                    hidden.set(token.start(), end);
                }
            }
        }
        var kept = new StringBuilder();
        int from = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(from)) {
            kept.append(text, from, start).append(REDACTED);
            from = hidden.nextClearBit(start);
        }
        return URL_CREDENTIALS.matcher(kept.append(text, from, text.length())).replaceAll(REDACTED + "@");
    }

    private static boolean isInsideWord(String text, int at) {
        return at < text.length()
                && Character.isLetterOrDigit(text.charAt(at - 1))
                && Character.isLetterOrDigit(text.charAt(at));
    }

    /** A redacted copy, without {@code managedFields}. */
    JsonNode redact(JsonNode node) {
        return redactField("", node);
    }

    private JsonNode redactField(String name, JsonNode node) {
        if (node.isTextual()) {
            String text = node.textValue();
            return TextNode.valueOf(
                    EMBEDDED.contains(name) ? REDACTED : redact(text, MESSAGES.contains(name) || text.contains(" ")));
        }
        if (node.isArray()) {
            return Json.array()
                    .addAll(Json.items(node)
                            .map(item -> redactField(name, item))
                            .toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = Json.object();
        node.forEachEntry((field, value) -> copy.set(field, redactField(field, value)));
        // A Subscription's status repeats some annotations in conditions.
        if (EMBEDDED.contains(node.path("type").asText())) {
            copy.put("message", REDACTED);
        }
        Stream.of("env", "httpHeaders")
                .flatMap(list -> Json.items(copy.path(list)))
                .filter(item -> item.has("value")
                        && !HARMLESS_VARIABLE
                                .matcher(item.path("name").asText())
                                .matches())
                .forEach(item -> ((ObjectNode) item).put("value", REDACTED));
        return copy.without("managedFields");
    }

    /** Blanks these fields throughout a tree, for text that may repeat values which could not be learned. */
    static void blank(JsonNode tree, String... fields) {
        for (String field : fields) {
            tree.findParents(field).forEach(parent -> ((ObjectNode) parent).put(field, REDACTED));
        }
    }
}
