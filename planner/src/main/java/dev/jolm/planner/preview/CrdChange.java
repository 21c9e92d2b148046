package dev.jolm.planner.preview;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.model.Json;
import dev.jolm.model.Resource;
import dev.jolm.model.ServedVersions;
import dev.jolm.model.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A CRD that is new or changes.
 *
 * @param versions those that it will serve
 * @param changes a phrase for each change that matters to its users; none for a new one
 * @param diff a unified diff of the live CRD's YAML; empty for a new one
 */
public record CrdChange(
        String name,
        ObjectChange.Action action,
        List<String> versions,
        @JsonInclude(Include.ALWAYS) List<String> changes,
        String diff) {
    private static final int FIELDS_NAMED = 5;

    public static CrdChange created(Resource crd) {
        return new CrdChange(crd.name(), ObjectChange.Action.Create, served(crd), List.of(), "");
    }

    public static CrdChange updated(Resource live, Resource next, String diff) {
        List<String> changes = new ArrayList<>();
        Map<String, JsonNode> before = ServedVersions.schemas(live);
        Map<String, JsonNode> after = ServedVersions.schemas(next);
        tell(changes, "starts serving", onlyIn(after.keySet(), before.keySet()));
        tell(changes, "stops serving", onlyIn(before.keySet(), after.keySet()));
        if (!stored(live).equals(stored(next))) {
            changes.add("stores " + stored(next) + " in place of " + stored(live));
        }
        before.forEach((version, schema) -> {
            JsonNode nextSchema = after.get(version);
            if (nextSchema != null) {
                new SchemaChanges(schema, nextSchema)
                        .byPhrase()
                        .forEach((phrase, fields) -> tell(changes, version + " " + phrase, fields));
            }
        });
        if (changes.isEmpty()) {
            changes.add("keeps its versions and fields; only other details change");
        }
        return new CrdChange(next.name(), ObjectChange.Action.Update, served(next), changes, diff);
    }

    /** A CRD that the bundle leaves as it is, and whose conversion the operator's webhook takes over. */
    public static CrdChange converted(Resource live) {
        return new CrdChange(
                live.name(),
                ObjectChange.Action.Update,
                served(live),
                List.of("is converted by the operator's webhook"),
                "");
    }

    private static void tell(List<String> changes, String phrase, List<String> names) {
        if (!names.isEmpty()) {
            changes.add(phrase + " " + Text.list(names, FIELDS_NAMED));
        }
    }

    private static List<String> onlyIn(Set<String> one, Set<String> other) {
        return one.stream().filter(version -> !other.contains(version)).toList();
    }

    private static List<String> served(Resource crd) {
        return List.copyOf(ServedVersions.schemas(crd).keySet());
    }

    private static String stored(Resource crd) {
        return Json.items(crd.json().at("/spec/versions"))
                .filter(version -> version.path("storage").asBoolean())
                .map(version -> version.path("name").asText())
                .findFirst()
                .orElse("");
    }
}
