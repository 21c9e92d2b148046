package dev.jolm.planner.group;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Json;
import dev.jolm.model.Types;
import dev.jolm.model.api.CsvSpec;
import java.util.List;

/** Parts of RBAC objects. */
final class Rbac {
    static final String GROUP = Types.ROLE.gvk().group();
    static final List<String> READ = List.of("get", "list", "watch");

    private Rbac() {}

    static JsonNode rule(List<String> verbs, String group, String resource, String... names) {
        return Json.tree(new CsvSpec.PolicyRule(verbs, List.of(group), List.of(resource), List.of(names), List.of()));
    }

    static ObjectNode roleRef(ApiType type, String name) {
        return Json.object().put("apiGroup", GROUP).put("kind", type.kind()).put("name", name);
    }
}
