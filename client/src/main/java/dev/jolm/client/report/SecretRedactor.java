package dev.jolm.client.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.Base64;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Removes credentials from objects and text. It blanks the fields where people put them, and also the values of known
 * Secrets wherever they occur, since an operator's crash message ends up in statuses, Events and logs.
 */
final class SecretRedactor {
    static final String REDACTED = "REDACTED";

    /** Shorter values, such as {@code admin}, occur in ordinary text. */
    private static final int MIN_LENGTH = 6;

    private static final Pattern URL_CREDENTIALS = Pattern.compile("(?<=://)[^/@\\s\"]{1,512}@");
    private static final Pattern SETTING = Pattern.compile("(?m)^[^=:\\n]{1,80}[=:][ \"']*([^\\s\"']+)");
    private static final Pattern HARMLESS_VARIABLE =
            Pattern.compile("RELATED_IMAGE_.*|OPERATOR_CONDITION_NAME|WATCH_NAMESPACE");

    /** Fields that hold whole manifests, patches or a copy of {@code spec.config} as text. */
    private static final Pattern EMBEDDED = Pattern.compile(
            "kubectl.kubernetes.io/last-applied-configuration|alm-examples|manifest|jolm.dev/.*(?:patches|-config).*");

    private final Map<String, Set<String>> byPrefix = new HashMap<>();

    /** Remembers a Secret's values, also encoded, and the parts of a value that is a configuration file. */
    void learn(Resource secret) {
        boolean token = secret.text("/type").equals("kubernetes.io/service-account-token");
        Json.textMap(secret.json().path("data")).forEach((key, encoded) -> {
            if (!(token && key.equals("namespace"))) {
                String value = new String(Base64.getDecoder().decode(encoded), UTF_8);
                add(encoded);
                value.lines().forEach(this::add);
                SETTING.matcher(value).results().forEach(setting -> add(setting.group(1)));
                Pattern.compile("\": *\"([^\"]+)\"").matcher(value).results().forEach(field -> add(field.group(1)));
            }
        });
    }

    private void add(String value) {
        String stripped = value.strip();
        if (stripped.length() >= MIN_LENGTH) {
            // Logs in JSON hold the escaped form.
            String escaped = new String(JsonStringEncoder.getInstance().quoteAsString(stripped));
            Stream.of(stripped, escaped)
                    .forEach(form -> byPrefix.computeIfAbsent(form.substring(0, MIN_LENGTH), prefix -> new HashSet<>())
                            .add(form));
        }
    }

    String redact(String text) {
        var hidden = new BitSet();
        for (int at = 0; at + MIN_LENGTH <= text.length(); at++) {
            for (String value : byPrefix.getOrDefault(text.substring(at, at + MIN_LENGTH), Set.of())) {
                if (text.startsWith(value, at)) {
                    hidden.set(at, at + value.length());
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

    /** A redacted copy, without {@code managedFields}. */
    JsonNode redact(JsonNode node) {
        if (node.isTextual()) {
            return TextNode.valueOf(redact(node.textValue()));
        }
        if (node.isArray()) {
            return Json.array().addAll(Json.items(node).map(this::redact).toList());
        }
        if (!node.isObject()) {
            return node;
        }
        ObjectNode copy = Json.object();
        node.forEachEntry((name, value) -> copy.set(
                name,
                EMBEDDED.matcher(name).matches() && value.isTextual() ? TextNode.valueOf(REDACTED) : redact(value)));
        // A Subscription's status repeats some annotations in conditions.
        if (EMBEDDED.matcher(node.path("type").asText()).matches()) {
            copy.put("message", REDACTED);
        }
        Stream.of("env", "httpHeaders")
                .flatMap(name -> Json.items(copy.path(name)))
                .filter(item -> item.has("value")
                        && !HARMLESS_VARIABLE
                                .matcher(item.path("name").asText())
                                .matches())
                .forEach(item -> ((ObjectNode) item).put("value", REDACTED));
        return copy.without("managedFields");
    }
}
