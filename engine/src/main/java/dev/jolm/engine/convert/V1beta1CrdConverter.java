package dev.jolm.engine.convert;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.UntrustedTextFormatter;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Converts a v1beta1 CRD to v1, in place. */
record V1beta1CrdConverter(ObjectNode crd, Consumer<String> details) {
    private static final String APPROVAL = "api-approved.kubernetes.io";
    private static final String COLUMNS = "additionalPrinterColumns";
    private static final Pattern PROTECTED_GROUP = Pattern.compile("(.*\\.)?(k8s|kubernetes)\\.io");
    private static final Set<String> COLUMN_TYPES = Set.of("integer", "number", "string", "boolean", "date");
    private static final Set<String> COLUMN_FORMATS =
            Set.of("int32", "int64", "float", "double", "byte", "date", "date-time", "password");

    void run() {
        ObjectNode spec = JsonEditHelpers.objectField(crd, "spec");
        if (Json.text(spec.path("scope")).isEmpty()) {
            spec.put("scope", "Namespaced");
        }
        var schemas =
                new StructuralSchemaConverter(spec.path("preserveUnknownFields").asBoolean(true));
        List<ObjectNode> versions = versions(spec);
        versions.forEach(version -> complete(version, spec, schemas));
        spec.putArray("versions").addAll(versions);
        conversion(spec.path("conversion"));
        spec.retain("group", "names", "scope", "versions", "conversion");
        if (!schemas.dropped().isEmpty()) {
            details.accept("its schema is less strict, since v1 does not allow "
                    + UntrustedTextFormatter.list(schemas.dropped(), 3));
        }
        approve(Json.text(spec.path("group")));
    }

    private static List<ObjectNode> versions(ObjectNode spec) {
        List<ObjectNode> versions = Json.items(spec.path("versions"))
                .filter(JsonNode::isObject)
                .map(ObjectNode.class::cast)
                .toList();
        if (versions.isEmpty()) {
            return List.of(Json.object()
                    .put("name", Json.text(spec.path("version")))
                    .put("served", true)
                    .put("storage", true));
        }
        for (ObjectNode version : versions) {
            Stream.of("served", "storage")
                    .forEach(flag -> version.put(flag, version.path(flag).asBoolean()));
        }
        return versions;
    }

    /** Copies the top-level settings of v1beta1 into a version, where v1 expects them. */
    private void complete(ObjectNode version, ObjectNode spec, StructuralSchemaConverter schemas) {
        JsonNode schema = ownOrShared(version.at("/schema/openAPIV3Schema"), spec.at("/validation/openAPIV3Schema"));
        JsonNode subresources = ownOrShared(version.path("subresources"), spec.path("subresources"));
        List<ObjectNode> columns = Json.items(ownOrShared(version.path(COLUMNS), spec.path(COLUMNS)))
                .flatMap(column -> column(column).stream())
                .toList();
        version.retain("name", "served", "storage", "deprecated", "deprecationWarning");
        version.putObject("schema")
                .set(
                        "openAPIV3Schema",
                        schemas.root(schema, subresources.path("status").isObject()));
        for (String name : List.of("status", "scale")) {
            if (subresources.get(name) instanceof ObjectNode subresource) {
                JsonEditHelpers.objectField(version, "subresources").set(name, subresource.deepCopy());
            }
        }
        if (!columns.isEmpty()) {
            version.putArray(COLUMNS).addAll(columns);
        }
    }

    private static JsonNode ownOrShared(JsonNode own, JsonNode shared) {
        return own.isEmpty() ? shared : own;
    }

    private Optional<ObjectNode> column(JsonNode old) {
        String name = Json.text(old.path("name"));
        String path = Json.text(old.has("JSONPath") ? old.path("JSONPath") : old.path("jsonPath"));
        if (name.isEmpty() || path.isEmpty()) {
            details.accept("a printer column without a name or path was removed");
            return Optional.empty();
        }
        String type = Json.text(old.path("type"));
        ObjectNode column = ((ObjectNode) old).deepCopy().retain("name", "type", "format", "description", "priority");
        if (!COLUMN_FORMATS.contains(Json.text(column.path("format")))) {
            column.remove("format");
        }
        return Optional.of(column.put("type", COLUMN_TYPES.contains(type) ? type : "string")
                .put("jsonPath", path.startsWith(".") ? path : "." + path));
    }

    private static void conversion(JsonNode node) {
        if (node instanceof ObjectNode conversion) {
            if (conversion.path("strategy").asText().equals("Webhook")) {
                ObjectNode webhook = JsonEditHelpers.objectField(conversion, "webhook");
                JsonEditHelpers.move(conversion, "webhookClientConfig", webhook, "clientConfig");
                JsonEditHelpers.move(conversion, "conversionReviewVersions", webhook, "conversionReviewVersions");
                if (webhook.path("conversionReviewVersions").isEmpty()) {
                    webhook.putArray("conversionReviewVersions").add("v1beta1");
                }
            } else {
                conversion.removeAll().put("strategy", "None");
            }
        }
    }

    private void approve(String group) {
        if (PROTECTED_GROUP.matcher(group).matches()
                && new KubeObject(crd).annotation(APPROVAL).isEmpty()) {
            JsonEditHelpers.objectField(JsonEditHelpers.objectField(crd, "metadata"), "annotations")
                    .put(APPROVAL, "unapproved, converted from v1beta1");
            details.accept("its API group is reserved for Kubernetes, so it is annotated " + APPROVAL + ": unapproved");
        }
    }
}
