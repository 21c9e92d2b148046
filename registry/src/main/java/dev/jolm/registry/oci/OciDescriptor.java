package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.registry.RegistryException;

/** An OCI content descriptor. */
record OciDescriptor(String mediaType, String digest, long size) {
    static OciDescriptor of(String mediaType, byte[] content) {
        return new OciDescriptor(mediaType, Digests.of(content), content.length);
    }

    static OciDescriptor read(JsonNode json) {
        String digest = Json.text(json.path("digest"));
        JsonNode size = json.path("size");
        if (!Digests.isValid(digest) || !size.canConvertToLong() || size.longValue() < 0) {
            throw new RegistryException(
                    "its manifest has an entry without a valid digest and size; push the image again");
        }
        return new OciDescriptor(Json.text(json.path("mediaType")), digest, size.longValue());
    }
}
