package dev.jolm.engine.group;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.Hashes;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.Labels;
import dev.jolm.api.Resource;
import dev.jolm.api.Version;
import dev.jolm.api.v0.ClusterServiceVersion;
import dev.jolm.api.v0.CsvReason;
import dev.jolm.engine.render.BundleManifestPreparer;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The content shared by all copies of a CSV.
 *
 * @param object a copy without namespace or status
 * @param specHash the {@link #specHash(JsonNode)} of a copy's spec
 */
public record CopiedCsvTemplate(ObjectNode object, ObjectNode status, String specHash, String statusHash) {
    private static final String METADATA_HASH = Labels.JOLM_PREFIX + "copied-metadata";
    private static final int HASH_LENGTH = 16;
    private static final Set<String> ZERO_VALUES = Set.of("null", "\"\"", "false", "0");
    private static final Pattern QUANTITY = Pattern.compile("[0-9]{1,20}(?:\\.[0-9]{1,9})?(?:[mkMGT]|[KMGT]i)?");
    private static final Set<String> QUANTITY_FIELDS = Set.of("limits", "requests", "sizeLimit", "divisor");

    /** Only a full copy includes the large fields: icon, description, examples and the install strategy's content. */
    public static CopiedCsvTemplate of(ClusterServiceVersion original, boolean full) {
        ObjectNode object = ClusterServiceVersion.TYPE.newObject("", original.name());
        ObjectNode labels = object.withObject("/metadata/labels");
        original.labels().forEach(labels::put);
        labels.put(Labels.COPIED_FROM, original.namespace())
                .remove(OperatorComponentLabel.on(original).keySet());
        ObjectNode annotations = object.withObject("/metadata/annotations");
        original.annotations().forEach((key, value) -> {
            if (!key.startsWith(Labels.JOLM_PREFIX) && (full || !key.equals("alm-examples"))) {
                annotations.put(key, value);
            }
        });
        annotations.remove(List.of(Labels.TARGET_NAMESPACES, "kubectl.kubernetes.io/last-applied-configuration"));
        annotations.put(METADATA_HASH, hash(object.path("metadata")));
        ObjectNode spec = shallowCopy(original, "spec");
        if (!full) {
            spec.remove(List.of("icon", "description"));
            spec.putObject("install").put("strategy", original.spec().strategy());
        }
        spec.set("install", BundleManifestPreparer.withDeploymentList(spec.path("install")));
        ObjectNode status = shallowCopy(original, "status")
                .put("reason", CsvReason.Copied.name())
                .put(
                        "message",
                        "the operator runs in namespace " + original.namespace() + " and serves this namespace");
        return new CopiedCsvTemplate(object.set("spec", spec), status, specHash(spec), hash(status));
    }

    public static String hash(JsonNode part) {
        return Hashes.sha256(Json.canonical(part)).substring(0, HASH_LENGTH);
    }

    /**
     * The same for a spec that a Go client has read and written back, so that restoring it cannot start a write loop
     * with that client.
     */
    public static String specHash(JsonNode spec) {
        ObjectNode meaning = Json.shallowCopy(withoutSpelling(spec, false));
        // A copy without this list must be repaired, even though the list is empty.
        meaning.put("listsDeployments", spec.at("/install/spec/deployments").isArray());
        return hash(meaning.put("version", version(spec.path("version").asText())));
    }

    /** Go adds some zero values, drops others, and respells resource quantities. */
    private static JsonNode withoutSpelling(JsonNode value, boolean quantities) {
        if (value.isArray()) {
            return Json.array()
                    .addAll(value.valueStream()
                            .map(item -> withoutSpelling(item, false))
                            .toList());
        }
        if (!value.isObject()) {
            return quantities ? quantity(value) : value;
        }
        ObjectNode kept = Json.object();
        value.forEachEntry((field, child) -> {
            JsonNode plain = withoutSpelling(child, quantities || QUANTITY_FIELDS.contains(field));
            if (plain.isContainerNode() ? !plain.isEmpty() : !ZERO_VALUES.contains(plain.toString())) {
                kept.set(field, plain);
            }
        });
        return kept;
    }

    private static JsonNode quantity(JsonNode value) {
        return QUANTITY.matcher(value.asText()).matches()
                ? Json.parse(new Quantity(value.asText())
                        .getNumericalAmount()
                        .stripTrailingZeros()
                        .toPlainString())
                : value;
    }

    private static String version(String text) {
        try {
            return Version.parseTolerant(text.isEmpty() ? "0" : text).toString();
        } catch (InputException malformed) {
            return text;
        }
    }

    /** A new copy, without status. */
    public ObjectNode in(String namespace) {
        ObjectNode copy = object.deepCopy();
        copy.withObject("/metadata").put("namespace", namespace);
        return copy;
    }

    /**
     * The merge patch that restores a copy's labels and annotations; empty if they are up to date. Keys added by others
     * are kept until the original's metadata changes, when they cannot be distinguished from keys that it removed.
     */
    public ObjectNode metadataPatch(Resource copy) {
        boolean outdated = !copy.annotation(METADATA_HASH).equals(new KubeObject(object).annotation(METADATA_HASH));
        ObjectNode metadata = Json.object();
        for (String field : List.of("labels", "annotations")) {
            ObjectNode changes = difference(
                    copy.metadata().path(field), object.path("metadata").path(field));
            changes.properties()
                    .removeIf(change -> change.getValue().isNull()
                            && !outdated
                            && !(field.equals("labels") && change.getKey().startsWith(Labels.COMPONENT_PREFIX)));
            if (!changes.isEmpty()) {
                metadata.set(field, changes);
            }
        }
        return metadata.isEmpty() ? metadata : Json.object().set("metadata", metadata);
    }

    /** The merge patch that restores the spec of a fully fetched copy. */
    public ObjectNode specPatch(Resource copy) {
        return difference(copy.json().path("spec"), object.path("spec"));
    }

    private static ObjectNode difference(JsonNode live, JsonNode wanted) {
        ObjectNode patch = Json.object();
        live.properties().stream()
                .map(Map.Entry::getKey)
                .filter(key -> !wanted.has(key))
                .forEach(patch::putNull);
        wanted.forEachEntry((key, value) -> {
            if (!value.equals(live.path(key))) {
                patch.set(
                        key, value.isObject() && live.path(key).isObject() ? difference(live.path(key), value) : value);
            }
        });
        return patch;
    }

    /** A shallow copy of the field. */
    private static ObjectNode shallowCopy(Resource original, String field) {
        ObjectNode part = Json.object();
        original.json().path(field).forEachEntry(part::set);
        return part;
    }
}
