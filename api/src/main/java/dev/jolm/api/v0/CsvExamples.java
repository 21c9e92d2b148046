package dev.jolm.api.v0;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import java.util.List;
import java.util.Map;

/** The example custom resources in a CSV's annotations. */
public final class CsvExamples {
    public static final String ANNOTATION = "alm-examples";

    /** Used only if there is no {@link #ANNOTATION}. */
    public static final String ALTERNATIVE = "olm.examples";

    private CsvExamples() {}

    /** A malformed annotation has none. */
    public static List<ObjectNode> in(Map<String, String> annotations) {
        try {
            return Json.items(Json.parse(
                            annotations.getOrDefault(ANNOTATION, annotations.getOrDefault(ALTERNATIVE, "[]"))))
                    .filter(example -> example.path("kind").isTextual())
                    .map(ObjectNode.class::cast)
                    .toList();
        } catch (InputException malformed) {
            return List.of();
        }
    }
}
