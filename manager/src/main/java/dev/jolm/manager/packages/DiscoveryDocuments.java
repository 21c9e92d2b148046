package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.packages.PackageManifest;
import dev.jolm.net.http.HttpServerExchange;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The API discovery documents of the package API. */
final class DiscoveryDocuments {
    static final String ROOT = "/apis/" + PackageManifest.TYPE.gvk().apiVersion();

    private static final Gvk KIND = PackageManifest.TYPE.gvk();
    private static final String SINGULAR = "packagemanifest";
    private static final String AGGREGATED = "APIGroupDiscoveryList";
    private static final List<String> VERBS = List.of("get", "list");

    record Document(String contentType, JsonNode content) {}

    private final Map<String, String> subresourceVerbs = new TreeMap<>();
    private final Supplier<OpenApiDocuments> openApi = Suppliers.memoize(() -> new OpenApiDocuments(ROOT));

    DiscoveryDocuments(List<String> posted) {
        PackageManifestEndpoint.SUBRESOURCES.forEach(name -> subresourceVerbs.put(name, "get"));
        posted.forEach(name -> subresourceVerbs.put(name, "create"));
    }

    Optional<Document> at(String path, String accept) {
        String plain = path.replaceFirst("/$", "");
        Optional<AcceptedResponseFormat> aggregated = AcceptedResponseFormat.jsonFormats(accept)
                .filter(form -> form.kind().equals(AGGREGATED)
                        && form.apiVersion().matches("apidiscovery\\.k8s\\.io/v2(beta1)?"))
                .findFirst();
        if (plain.equals("/apis") && aggregated.isPresent()) {
            Gvk form = Gvk.of(aggregated.get().apiVersion(), AGGREGATED);
            return Optional.of(new Document(
                    HttpServerExchange.JSON + ";g=" + form.group() + ";v=" + form.version() + ";as=" + AGGREGATED,
                    aggregated(form)));
        }
        Map<String, Supplier<JsonNode>> documents = Map.of(
                "/apis",
                () -> typed("v1", "APIGroupList").set("groups", Json.array().add(group(Json.object()))),
                "/apis/" + KIND.group(),
                () -> group(typed("v1", "APIGroup")),
                ROOT,
                this::resources,
                "/openapi/v2",
                () -> openApi.get().v2(),
                "/openapi/v3",
                () -> openApi.get().v3Index(),
                OpenApiDocuments.V3_PREFIX + ROOT,
                () -> openApi.get().v3());
        return Optional.ofNullable(documents.get(plain))
                .map(content -> new Document(HttpServerExchange.JSON, content.get()));
    }

    private static ObjectNode group(ObjectNode group) {
        ObjectNode version =
                Json.object().put("groupVersion", KIND.apiVersion()).put("version", KIND.version());
        group.put("name", KIND.group()).putArray("versions").add(version);
        return group.set("preferredVersion", version);
    }

    private JsonNode resources() {
        ObjectNode list = typed("v1", "APIResourceList").put("groupVersion", KIND.apiVersion());
        ArrayNode resources = list.putArray("resources").add(resource(PackageManifest.TYPE.plural(), SINGULAR, VERBS));
        subresourceVerbs.forEach(
                (name, verb) -> resources.add(resource(PackageManifest.TYPE.plural() + "/" + name, "", List.of(verb))));
        return list;
    }

    private static JsonNode resource(String name, String singular, List<String> verbs) {
        return Json.object()
                .put("name", name)
                .put("singularName", singular)
                .put("namespaced", true)
                .put("kind", KIND.kind())
                .set("verbs", Json.tree(verbs));
    }

    private JsonNode aggregated(Gvk form) {
        ObjectNode list = typed(form.apiVersion(), form.kind());
        list.putObject("metadata");
        ObjectNode group = list.putArray("items").addObject();
        group.putObject("metadata").put("name", KIND.group());
        ObjectNode resource = group.putArray("versions")
                .addObject()
                .put("version", KIND.version())
                .put("freshness", "Current")
                .putArray("resources")
                .addObject()
                .put("resource", PackageManifest.TYPE.plural())
                .put("singularResource", SINGULAR)
                .put("scope", "Namespaced");
        ArrayNode subresources = responding(resource, VERBS).putArray("subresources");
        subresourceVerbs.forEach(
                (name, verb) -> responding(subresources.addObject().put("subresource", name), List.of(verb)));
        return list;
    }

    private static ObjectNode responding(ObjectNode resource, List<String> verbs) {
        resource.set("responseKind", Json.tree(KIND));
        return resource.set("verbs", Json.tree(verbs));
    }

    private static ObjectNode typed(String apiVersion, String kind) {
        return Json.object().put("kind", kind).put("apiVersion", apiVersion);
    }
}
