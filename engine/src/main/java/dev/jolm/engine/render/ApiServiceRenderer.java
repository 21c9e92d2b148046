package dev.jolm.engine.render;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Renders a CSV's owned APIServices. */
public final class ApiServiceRenderer {
    /** An administrator may change these values. */
    private record Priorities(int groupPriorityMinimum, int versionPriority) {
        static final Priorities DEFAULT = new Priorities(2000, 15);
    }

    private ApiServiceRenderer() {}

    public static String name(Gvk api) {
        return api.version() + "." + api.group();
    }

    /** The names of the APIServices that a CSV owns. */
    public static List<String> owned(ClusterServiceVersion csv) {
        return csv.spec().ownedApiServices().stream()
                .map(api -> name(api.gvk()))
                .distinct()
                .toList();
    }

    /** Several kinds may share an APIService. The first one determines where it is served. */
    static List<ObjectNode> render(WebhookDeployment server, InstallTarget target, String ca, RenderConfig config) {
        Map<String, CsvSpec.ApiServiceDescription> first = new LinkedHashMap<>();
        server.csv().spec().ownedApiServices().forEach(api -> first.putIfAbsent(name(api.gvk()), api));
        return first.values().stream()
                .filter(server.apis()::contains)
                .map(api -> {
                    String name = name(api.gvk());
                    ObjectNode object = target.addOwnerLabels(BuiltInTypes.API_SERVICE.newObject("", name));
                    config.overrides().annotate(object);
                    Priorities priorities = config.existing(BuiltInTypes.API_SERVICE, ObjectKey.cluster(name))
                            .map(live -> Json.bind(live.json().path("spec"), Priorities.class, "spec"))
                            .orElse(Priorities.DEFAULT);
                    object.putObject("spec")
                            .put("group", api.group())
                            .put("version", api.version())
                            .<ObjectNode>setAll(Json.tree(priorities, ObjectNode.class))
                            .setAll(server.clientConfig(WebhookDeployment.Route.of(api), "", ca));
                    return object;
                })
                .toList();
    }
}
