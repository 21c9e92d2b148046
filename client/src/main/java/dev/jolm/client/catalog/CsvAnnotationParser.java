package dev.jolm.client.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Map;

/** Reads the JSON-valued annotations of a CSV. A malformed one is treated as absent. */
public final class CsvAnnotationParser {
    private static final String SUGGESTED_NAMESPACE = "operatorframework.io/suggested-namespace";

    private CsvAnnotationParser() {}

    /** The names of the CRDs that are not meant for users. */
    public static List<String> internalObjects(Map<String, String> annotations) {
        return Json.texts(json(annotations, "operators.operatorframework.io/internal-objects"));
    }

    /** Empty if the author suggests none. */
    public static String suggestedNamespace(Map<String, String> annotations) {
        String templated =
                Json.text(json(annotations, SUGGESTED_NAMESPACE + "-template").at("/metadata/name"));
        return templated.isEmpty()
                ? annotations.getOrDefault(SUGGESTED_NAMESPACE, "").strip()
                : templated;
    }

    private static JsonNode json(Map<String, String> annotations, String key) {
        try {
            return Json.parse(annotations.getOrDefault(key, "{}"));
        } catch (InputException malformed) {
            return Json.object();
        }
    }
}
