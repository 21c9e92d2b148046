package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.yaml.ParseMemoryLimiter;
import dev.jolm.api.yaml.Yaml;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.Headers;

/** The response to a {@link RegistryRequest}. */
final class RegistryResponse {
    private static final Pattern NEXT_LINK = Pattern.compile("(?i)<([^<>]*+)>[^<>]*?\\brel=\"?next\\b");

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
        return json(body);
    }

    static JsonNode json(byte[] body) {
        try {
            return Yaml.json(new String(body, UTF_8), "the response", new ParseMemoryLimiter("a document"));
        } catch (InputException notJson) {
            return Json.MAPPER.missingNode();
        }
    }

    /** The {@code Content-Type} without its parameters. */
    String mediaType() {
        return header("Content-Type").split(";", 2)[0].strip();
    }

    /** The next page of a list, from the {@code Link} header. */
    Optional<URI> nextPage() {
        return NEXT_LINK.matcher(header("Link")).results().findFirst().map(link -> resolve(link.group(1)));
    }

    URI location() {
        return resolve(header("Location"));
    }

    private URI resolve(String location) {
        try {
            if (!location.isEmpty()) {
                // Java would drop the last path segment for a reference that is only a query.
                return uri.resolve(location.startsWith("?") ? uri.getRawPath() + location : location);
            }
        } catch (IllegalArgumentException e) {
            throw new RegistryException("the registry returned a malformed location; contact its administrator", e);
        }
        throw new RegistryException(
                "the registry returned " + status + " without a location; contact its administrator");
    }
}
