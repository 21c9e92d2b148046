package dev.jolm.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.Map;

/** The versions that a CRD serves. */
public final class ServedVersions {
    private ServedVersions() {}

    public static boolean include(Resource crd, String version) {
        return schemas(crd).containsKey(version);
    }

    public static Map<String, JsonNode> schemas(Resource crd) {
        Map<String, JsonNode> schemas = new LinkedHashMap<>();
        Json.items(crd.json().at("/spec/versions"))
                .filter(version -> version.path("served").asBoolean())
                .forEach(version -> schemas.put(version.path("name").asText(), version.at("/schema/openAPIV3Schema")));
        return schemas;
    }
}
