package dev.jolm.engine.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes JSON byte for byte as Go does after reading it into Kubernetes' types, because upstream OLM hashes that text. */
public final class GoJsonEncoder {
    private static final Set<String> QUANTITY_MAPS = Set.of("limits", "requests", "overhead");
    private static final Set<String> QUANTITIES = Set.of("divisor", "sizeLimit");
    private static final Map<String, List<String>> STRUCTS = readStructs();

    private GoJsonEncoder() {}

    /** Upstream's {@code olm.deployment-spec-hash}. */
    public static String deploymentHash(JsonNode spec) {
        return Hashes.sha224Base62(deploymentSpec(spec) + "\n");
    }

    /** Upstream's {@code olm.webhook-description-hash} for an entry of {@code spec.webhookdefinitions}. */
    public static String webhookHash(JsonNode definition) {
        return Hashes.sha224Base62(encode("", "webhook", definition) + "\n");
    }

    static String deploymentSpec(JsonNode spec) {
        return encode("", "deployment", spec);
    }

    private static String encode(String parent, String name, JsonNode value) {
        if (value.isArray()) {
            return Json.items(value).map(item -> encode(parent, name, item)).collect(joining(",", "[", "]"));
        }
        if (!value.isObject()) {
            return QUANTITIES.contains(name) ? quantity(value) : scalar(value);
        }
        List<String> fields = STRUCTS.getOrDefault(parent + "." + name, STRUCTS.get(name));
        Stream<String> members = fields == null
                ? value.propertyStream()
                        .sorted(Map.Entry.comparingByKey())
                        .map(entry -> quote(entry.getKey()) + ":"
                                + (QUANTITY_MAPS.contains(name)
                                        ? quantity(entry.getValue())
                                        : quote(Json.text(entry.getValue()))))
                : fields.stream().flatMap(field -> member(name, value, field).stream());
        return members.collect(joining(",", "{", "}"));
    }

    /** @param field in the notation of {@code go-field-order.txt} */
    private static Optional<String> member(String parent, JsonNode struct, String field) {
        String[] parts = field.split("[?=]", 2);
        String name = parts[0];
        return Optional.ofNullable(struct.get(name))
                .filter(value -> !value.isNull() && (parts.length > 1 || !isZero(value)))
                .or(() -> field.contains("=") ? Optional.of(Json.parse(parts[1])) : Optional.empty())
                .map(value -> quote(name) + ":" + encode(parent, name, value));
    }

    private static boolean isZero(JsonNode value) {
        return Set.of("{}", "[]", "\"\"", "0", "false").contains(value.toString());
    }

    private static String scalar(JsonNode value) {
        return value.isTextual() ? quote(value.asText()) : value.toString();
    }

    private static String quantity(JsonNode value) {
        return quote(QuantityFormat.canonical(value.asText()));
    }

    private static String quote(String text) {
        var quoted = new StringBuilder("\"");
        text.chars().forEach(c -> {
            int escape = "\"\\\b\f\n\r\t".indexOf(c);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\bfnrt".charAt(escape));
            } else if (c < ' ' || "<>&\u2028\u2029".indexOf(c) >= 0) {
                quoted.append("\\u%04x".formatted(c));
            } else {
                quoted.append((char) c);
            }
        });
        return quoted.append('"').toString();
    }

    private static Map<String, List<String>> readStructs() {
        try (InputStream in = requireNonNull(GoJsonEncoder.class.getResourceAsStream("go-field-order.txt"))) {
            Map<String, List<String>> structs = new HashMap<>();
            new String(in.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> line.split(": ", 2))
                    .forEach(line -> List.of(line[0].split(" "))
                            .forEach(name -> structs.put(name, List.of(line[1].split(" ")))));
            return structs;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
