package dev.jolm.manager.packages;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Gvk;
import dev.jolm.api.Hashes;
import dev.jolm.api.Json;
import dev.jolm.api.crd.OlmCrds;
import dev.jolm.api.packages.PackageManifest;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** Describes PackageManifest in OpenAPI 2 and 3, for {@code kubectl explain} and the API server's merged documents. */
final class OpenApiDocuments {
    static final String V3_PREFIX = "/openapi/v3";

    private static final Gvk KIND = PackageManifest.TYPE.gvk();
    private static final String NAME = "com.coreos.operators.packages.v1.PackageManifest";
    private static final String GVK = "x-kubernetes-group-version-kind";

    private final ObjectNode schema = OlmCrds.schema(PackageManifest.class);

    private final String root;

    /** @param root the path of the API group and version */
    OpenApiDocuments(String root) {
        this.root = root;
        schema.put("description", "A package in one catalog. It is read-only and cannot be watched.");
        schema.withObjectProperty("properties")
                .putObject("spec")
                .put("type", "object")
                .put("description", "Always empty.");
        schema.putArray(GVK).add(Json.tree(KIND));
    }

    JsonNode v2() {
        ObjectNode document = document(
                "swagger",
                "2.0",
                (response, own) -> response.set("schema", own),
                "#/definitions/",
                parameter -> parameter);
        document.putObject("definitions").set(NAME, schema);
        return document;
    }

    JsonNode v3() {
        ObjectNode document = document(
                "openapi",
                "3.0.0",
                (response, own) -> response.putObject("content")
                        .putObject("application/json")
                        .set("schema", own),
                "#/components/schemas/",
                parameter -> parameter.putObject("schema"));
        document.putObject("components").putObject("schemas").set(NAME, schema);
        return document;
    }

    JsonNode v3Index() {
        ObjectNode index = Json.object();
        index.putObject("paths")
                .putObject(root.substring(1))
                .put("serverRelativeURL", V3_PREFIX + root + "?hash=" + Hashes.sha256(v3().toString()));
        return index;
    }

    /** OpenAPI 2 and 3 put a response's schema and a parameter's type in different places. */
    private ObjectNode document(
            String format,
            String version,
            BiConsumer<ObjectNode, JsonNode> setSchema,
            String schemas,
            UnaryOperator<ObjectNode> typeHolder) {
        ObjectNode document = Json.object().put(format, version);
        document.putObject("info").put("title", "Package API").put("version", KIND.version());
        ObjectNode path = document.putObject("paths")
                .putObject(root + "/namespaces/{namespace}/" + PackageManifest.TYPE.plural() + "/{name}");
        for (String name : List.of("namespace", "name")) {
            ObjectNode parameter = path.withArrayProperty("parameters")
                    .addObject()
                    .put("name", name)
                    .put("in", "path")
                    .put("required", true);
            typeHolder.apply(parameter).put("type", "string");
        }
        ObjectNode get = path.putObject("get")
                .put("operationId", "readPackagesOperatorsCoreosComV1NamespacedPackageManifest")
                .put("x-kubernetes-action", "get");
        get.set(GVK, Json.tree(KIND));
        setSchema.accept(
                get.putObject("responses").putObject("200").put("description", "OK"),
                Json.object().put("$ref", schemas + NAME));
        return document;
    }
}
