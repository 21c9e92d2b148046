package dev.jolm.registry.oci;

import com.google.common.io.ByteSource;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request that can be sent any number of times.
 *
 * @param target where to write a successful response body to; null to keep it in memory
 */
record RegistryRequest(
        String method,
        URI uri,
        Map<String, String> headers,
        RequestContent body,
        @Nullable BlobReceiver target) {
    static final String AUTHORIZATION = "Authorization";

    static RegistryRequest of(String method, URI uri) {
        return new RegistryRequest(method, uri, Map.of(), RequestContent.of(ByteSource.empty()), null);
    }

    /** An empty value removes the header. */
    RegistryRequest with(String header, String value) {
        Map<String, String> changed = new HashMap<>(headers);
        changed.put(header, value);
        changed.remove(header, "");
        return new RegistryRequest(method, uri, changed, body, target);
    }

    RegistryRequest sending(String contentType, ByteSource content) {
        return sending(contentType, RequestContent.of(content));
    }

    RegistryRequest sending(String contentType, RequestContent content) {
        return new RegistryRequest(method, uri, headers, content, target).with("Content-Type", contentType);
    }

    RegistryRequest into(BlobReceiver download) {
        return new RegistryRequest(method, uri, headers, body, download);
    }

    /** How much of the blob has arrived, over all attempts. */
    long downloaded() {
        return target == null ? 0 : target.length();
    }

    RegistryRequest at(URI other) {
        return new RegistryRequest(method, other, headers, body, target);
    }
}
