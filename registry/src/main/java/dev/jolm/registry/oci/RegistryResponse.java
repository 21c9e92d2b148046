package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import okhttp3.Headers;

/** The response to a {@link RegistryRequest}. */
final class RegistryResponse {
    private final URI uri;
    private final int status;
    private final Headers headers;
    private final byte[] body;

    RegistryResponse(URI uri, int status, Headers headers, byte[] body) {
        this.uri = uri;
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    /** The final URI, after any redirects. */
    URI uri() {
        return uri;
    }

    int status() {
        return status;
    }

    boolean ok() {
        return status / 100 == 2;
    }

    /** Empty if it is absent. */
    String header(String name) {
        return String.join(", ", headers.values(name));
    }

    byte[] body() {
        return body;
    }

    /** The body as JSON; a missing node if it is anything else. */
    JsonNode json() {
        try {
            return Yaml.json(new String(body, UTF_8), "the response", new ParseMemoryLimiter("a document"));
        } catch (InputException notJson) {
            return Json.MAPPER.missingNode();
        }
    }

    URI location() {
        String location = header("Location");
        try {
            if (!location.isEmpty()) {
                return uri.resolve(location);
            }
        } catch (IllegalArgumentException e) {
            throw new RegistryException("the registry returned a malformed location; contact its administrator", e);
        }
        throw new RegistryException(
                "the registry returned " + status + " without a location; contact its administrator");
    }
}
