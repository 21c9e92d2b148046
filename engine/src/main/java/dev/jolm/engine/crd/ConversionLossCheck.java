package dev.jolm.engine.crd;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks that a conversion webhook preserves an object's values. Metadata and status are ignored. */
public final class ConversionLossCheck {
    private static final Set<String> IGNORED = Set.of("apiVersion", "kind", "metadata", "status");

    private ConversionLossCheck() {}

    /** The paths of the values that an object lost in a round-trip conversion. */
    public static List<String> lostInRoundTrip(Resource original, Resource back) {
        Map<String, String> after = scalars(back);
        return scalars(original).entrySet().stream()
                .filter(value -> !value.getValue().equals(after.get(value.getKey())))
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Hashes of an object's values, regardless of their paths. Hashes let a whole list of objects fit in memory. */
    static Set<Integer> hashes(Resource object) {
        return scalars(object).values().stream().map(String::hashCode).collect(Collectors.toUnmodifiableSet());
    }

    /** The paths of the values that do not appear anywhere in the converted object. */
    static List<String> absentFrom(Resource original, Set<Integer> converted) {
        return scalars(original).entrySet().stream()
                .filter(value -> !converted.contains(value.getValue().hashCode()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static Map<String, String> scalars(Resource object) {
        Map<String, String> found = new LinkedHashMap<>();
        object.json().forEachEntry((name, value) -> {
            if (!IGNORED.contains(name)) {
                collect(name, value, found);
            }
        });
        return found;
    }

    private static void collect(String path, JsonNode value, Map<String, String> found) {
        for (int i = 0; value.isArray() && i < value.size(); i++) {
            collect(path + "[" + i + "]", value.get(i), found);
        }
        value.forEachEntry((name, child) -> collect(path + "." + name, child, found));
        if (!Json.text(value).isEmpty()) {
            found.put(path, Json.text(value));
        }
    }
}
