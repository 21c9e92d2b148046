package dev.jolm.registry.signature;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import java.util.Base64;

/** Reads untrusted JSON. Whatever is malformed reads as empty, and so verifies nothing. */
final class SignatureJson {
    private SignatureJson() {}

    static JsonNode parse(byte[] content) {
        try {
            return Yaml.json(new String(content, UTF_8), "the signature", new ParseMemoryLimiter("a document"));
        } catch (InputException notJson) {
            return Json.MAPPER.missingNode();
        }
    }

    /** Protobuf's JSON allows both of base64's alphabets. */
    static byte[] bytes(JsonNode base64) {
        try {
            return Base64.getDecoder()
                    .decode(Json.text(base64).replace('-', '+').replace('_', '/'));
        } catch (IllegalArgumentException malformed) {
            return new byte[0];
        }
    }
}
