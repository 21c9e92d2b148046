package dev.jolm.registry.oci;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * A manifest or an index, exactly as a registry stores it.
 *
 * @param json a missing node if the content is not JSON
 */
@SuppressWarnings("ArrayRecordComponent")
record ManifestDocument(OciDescriptor descriptor, byte[] content, JsonNode json) {}
