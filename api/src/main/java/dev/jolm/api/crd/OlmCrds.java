package dev.jolm.api.crd;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Json;
import dev.jolm.api.Resource;
import dev.jolm.api.v0.CatalogSource;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.InstallPlan;
import dev.jolm.api.v0.OlmConfig;
import dev.jolm.api.v0.Operator;
import dev.jolm.api.v0.OperatorCondition;
import dev.jolm.api.v0.OperatorGroup;
import dev.jolm.api.v0.Subscription;
import java.util.List;
import java.util.Locale;

/** The CustomResourceDefinitions of operators.coreos.com. */
public final class OlmCrds {
    private OlmCrds() {}

    /** All eight CRDs, sorted by kind, as new trees that are ready to apply. */
    public static List<ObjectNode> all() {
        CrdSchemaOverlay overlay = CrdSchemaOverlay.load();
        return List.of(
                crd(CatalogSource.TYPE, CatalogSource.class, overlay),
                crd(ClusterServiceVersion.TYPE, ClusterServiceVersion.class, overlay),
                crd(InstallPlan.TYPE, InstallPlan.class, overlay),
                crd(OlmConfig.TYPE, OlmConfig.class, overlay),
                crd(Operator.TYPE, Operator.class, overlay),
                crd(OperatorCondition.TYPE, OperatorCondition.class, overlay),
                crd(OperatorGroup.TYPE, OperatorGroup.class, overlay),
                crd(Subscription.TYPE, Subscription.class, overlay));
    }

    /** The OpenAPI schema of a kind that is served without a CRD. */
    public static ObjectNode schema(Class<? extends Resource> resource) {
        return new CrdSchemaGenerator(CrdSchemaOverlay.load()).ofResource(resource);
    }

    private static ObjectNode crd(ApiType type, Class<? extends Resource> resource, CrdSchemaOverlay overlay) {
        JsonNode kind = overlay.kind(type.kind());
        ObjectNode crd =
                BuiltInTypes.CRD.newObject("", type.plural() + "." + type.gvk().group());
        ObjectNode spec = crd.putObject("spec")
                .put("group", type.gvk().group())
                .put("scope", type.namespaced() ? "Namespaced" : "Cluster");
        spec.set("names", names(type, kind));

        ObjectNode schema = new CrdSchemaGenerator(overlay).ofResource(resource);
        copy(kind, "description", schema, "description");
        copy(kind, "required", schema, "required");
        ArrayNode versions = spec.putArray("versions");
        versions.add(version(type.gvk().version(), schema, kind).put("storage", true));
        for (var older : kind.path("olderVersions").properties()) {
            ObjectNode patched = CrdSchemaOverlay.merge(schema.deepCopy(), older.getValue());
            versions.add(version(older.getKey(), patched, kind).put("storage", false));
        }
        return crd;
    }

    private static ObjectNode names(ApiType type, JsonNode kind) {
        ObjectNode names = Json.object()
                .put("kind", type.kind())
                .put("listKind", type.kind() + "List")
                .put("plural", type.plural())
                .put("singular", type.kind().toLowerCase(Locale.ROOT));
        copy(kind, "shortNames", names, "shortNames");
        names.putArray("categories").add("olm");
        return names;
    }

    private static ObjectNode version(String name, ObjectNode schema, JsonNode kind) {
        ObjectNode version = Json.object().put("name", name).put("served", true);
        version.putObject("subresources").putObject("status");
        copy(kind, "columns", version, "additionalPrinterColumns");
        version.putObject("schema").set("openAPIV3Schema", schema);
        return version;
    }

    private static void copy(JsonNode from, String field, ObjectNode to, String name) {
        if (from.has(field)) {
            to.set(name, from.get(field).deepCopy());
        }
    }
}
