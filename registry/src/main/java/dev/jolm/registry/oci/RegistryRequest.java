package dev.jolm.registry.oci;

import java.net.URI;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request that can be sent any number of times.
 *
 * @param target the file to write a successful response body to; null to keep it in memory
 * @param maxBytes the size limit for that body
 */
record RegistryRequest(
        String method,
        URI uri,
        Map<String, String> headers,
        BodyPublisher body,
        @Nullable Path target,
        long maxBytes) {
    static final String AUTHORIZATION = "Authorization";

    static RegistryRequest of(String method, URI uri) {
        return new RegistryRequest(method, uri, Map.of(), BodyPublishers.noBody(), null, ImageLimits.DOCUMENT_BYTES);
    }

    /** An empty value removes the header. */
    RegistryRequest with(String header, String value) {
        Map<String, String> changed = new HashMap<>(headers);
        changed.put(header, value);
        changed.remove(header, "");
        return new RegistryRequest(method, uri, changed, body, target, maxBytes);
    }

    RegistryRequest sending(String contentType, BodyPublisher content) {
        return new RegistryRequest(method, uri, headers, content, target, maxBytes).with("Content-Type", contentType);
    }

    RegistryRequest into(Path file, long size) {
        return new RegistryRequest(method, uri, headers, body, file, size);
    }

    RegistryRequest at(URI other) {
        return new RegistryRequest(method, other, headers, body, target, maxBytes);
    }
}
