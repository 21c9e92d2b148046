package dev.jolm.planner.webhook;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.Gvk;
import dev.jolm.model.Json;
import dev.jolm.model.Labels;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import dev.jolm.model.api.ClusterServiceVersion;
import dev.jolm.model.api.CsvSpec;
import dev.jolm.planner.deployment.Overrides;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Renders a CSV's owned APIServices. */
public final class ApiServices {
    private static final int GROUP_PRIORITY = 2000;
    private static final int VERSION_PRIORITY = 15;

    private ApiServices() {}

    public static String name(Gvk api) {
        return api.version() + "." + api.group();
    }

    /** The names of those that a CSV owns. */
    public static List<String> owned(ClusterServiceVersion csv) {
        return csv.spec().ownedApiServices().stream()
                .map(api -> name(api.gvk()))
                .distinct()
                .toList();
    }

    /**
     * Several kinds may share an APIService; the first says where it is served.
     *
     * @param live finds one by name, as its priorities are the administrator's to change
     */
    public static List<ObjectNode> render(
            Server server, String ca, Overrides overrides, Function<String, Optional<? extends Resource>> live) {
        Map<String, CsvSpec.ApiServiceDescription> first = new LinkedHashMap<>();
        server.csv().spec().ownedApiServices().forEach(api -> first.putIfAbsent(name(api.gvk()), api));
        return first.values().stream()
                .filter(server.apis()::contains)
                .map(api -> {
                    ObjectNode object = Labels.ownedBy(server.csv(), Types.API_SERVICE.newObject("", name(api.gvk())));
                    overrides.annotate(object);
                    JsonNode before = live.apply(name(api.gvk()))
                            .map(found -> found.json().path("spec"))
                            .orElseGet(Json::object);
                    object.putObject("spec")
                            .put("group", api.group())
                            .put("version", api.version())
                            .put(
                                    "groupPriorityMinimum",
                                    before.path("groupPriorityMinimum").asInt(GROUP_PRIORITY))
                            .put(
                                    "versionPriority",
                                    before.path("versionPriority").asInt(VERSION_PRIORITY))
                            .setAll(server.clientConfig(Server.Route.of(api), "", ca));
                    return object;
                })
                .toList();
    }
}
