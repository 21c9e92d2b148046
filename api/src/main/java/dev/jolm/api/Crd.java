package dev.jolm.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A CustomResourceDefinition. The {@code with} methods return a modified copy that shares the schemas. */
public record Crd(ObjectNode json) implements Resource {
    /**
     * The conversion webhook Service that jolm configured. It distinguishes jolm's conversion from one that others set
     * up.
     */
    public static final String CONVERSION_SERVICE = Labels.JOLM_PREFIX + "conversion-service";

    /** Versions that are not served only because no conversion webhook is available. */
    public static final String SUSPENDED_VERSIONS = Labels.JOLM_PREFIX + "suspended-versions";

    /** The version that becomes the storage version once the conversion webhook answers. */
    public static final String PENDING_STORAGE = Labels.JOLM_PREFIX + "pending-storage-version";

    /** Versions that were just removed and may still appear in the managed fields of custom resources. */
    public static final String REMOVED_VERSIONS = Labels.JOLM_PREFIX + "removed-versions";

    /** Why the storage version cannot be changed, or the migration cannot continue. */
    public static final String STORAGE_PROBLEM = Labels.JOLM_PREFIX + "storage-problem";

    /** The progress of a storage version migration. */
    public static final String STORAGE_MIGRATION = Labels.JOLM_PREFIX + "storage-migration";

    /** The last uninstalled operator had migration disabled. This stops applying when another CSV uses the CRD. */
    public static final String MIGRATION_SKIPPED = Labels.JOLM_PREFIX + "migration-skipped";

    /** The annotations that hold the state of conversion and storage. */
    public static final List<String> STATE = List.of(
            CONVERSION_SERVICE,
            SUSPENDED_VERSIONS,
            PENDING_STORAGE,
            REMOVED_VERSIONS,
            STORAGE_PROBLEM,
            MIGRATION_SKIPPED,
            STORAGE_MIGRATION);

    public static final String PRESERVE_UNKNOWN_FIELDS = "x-kubernetes-preserve-unknown-fields";

    private static final JsonNode ANYTHING = Json.object().put(PRESERVE_UNKNOWN_FIELDS, true);

    public static Crd of(Resource crd) {
        return new Crd(crd.json());
    }

    public String group() {
        return text("/spec/group");
    }

    /** The kind of its custom resources. */
    public String objectKind() {
        return text("/spec/names/kind");
    }

    public String scope() {
        return text("/spec/scope");
    }

    public boolean isEstablished() {
        return isTrue("Established");
    }

    /** Whether it defines an API's group and kind, in any version. */
    public boolean defines(Gvk api) {
        return group().equals(api.group()) && objectKind().equals(api.kind());
    }

    public boolean serves(String version) {
        return servedVersions().contains(version);
    }

    public boolean serves(Gvk api) {
        return defines(api) && serves(api.version());
    }

    public List<String> versions() {
        return versionsWhere(version -> true);
    }

    public List<String> servedVersions() {
        return versionsWhere(version -> version.path("served").asBoolean());
    }

    public String storageVersion() {
        return versionsWhere(version -> version.path("storage").asBoolean()).stream()
                .findFirst()
                .orElse("");
    }

    /** The storage version if it is served, because reading it needs no conversion; otherwise any served version. */
    public Optional<String> preferredVersion() {
        return serves(storageVersion())
                ? Optional.of(storageVersion())
                : servedVersions().stream().findFirst();
    }

    /** The versions in which objects may be stored. */
    public List<String> storedVersions() {
        return Json.texts(json.at("/status/storedVersions"));
    }

    public boolean has(String version) {
        return versions().contains(version);
    }

    /** The entry of {@code spec.versions}; a missing node if there is none. */
    public JsonNode version(String name) {
        return entries()
                .filter(version -> version.path("name").asText().equals(name))
                .findFirst()
                .orElseGet(Json.MAPPER::missingNode);
    }

    public JsonNode schema(String version) {
        return version(version).at("/schema/openAPIV3Schema");
    }

    /** The schema that the API server uses to prune objects of a version. */
    public JsonNode pruningSchema(String version) {
        return json.at("/spec/preserveUnknownFields").asBoolean() ? ANYTHING : schema(version);
    }

    public ApiType type(String version) {
        return new ApiType(
                new Gvk(group(), version, objectKind()), text("/spec/names/plural"), scope().equals("Namespaced"));
    }

    public JsonNode conversion() {
        return json.at("/spec/conversion");
    }

    public boolean hasWebhook() {
        return text("/spec/conversion/strategy").equals("Webhook");
    }

    public Optional<ObjectKey> webhookService() {
        return Optional.of(ObjectKey.of(conversion().at("/webhook/clientConfig/service")))
                .filter(service -> !service.name().isEmpty());
    }

    /** The Service of its conversion webhook, if jolm configured it for a CSV. */
    public Optional<ObjectKey> managedWebhookService() {
        return webhookService()
                .filter(service -> annotation(CONVERSION_SERVICE).equals(Optional.of(service.toString())));
    }

    public List<String> suspendedVersions() {
        return annotation(SUSPENDED_VERSIONS).stream()
                .flatMap(list -> Stream.of(list.split(",")))
                .filter(version -> has(version) && !serves(version))
                .toList();
    }

    public Optional<String> pendingStorageVersion() {
        return annotation(PENDING_STORAGE).filter(this::has);
    }

    public Crd withStorageVersion(String name) {
        return withEachVersion(
                version -> version.put("storage", version.path("name").asText().equals(name)));
    }

    public Crd withServed(Collection<String> names, boolean served) {
        return withEachVersion(version -> {
            if (names.contains(version.path("name").asText())) {
                version.put("served", served);
            }
        });
    }

    /** Adds this entry to {@code spec.versions}, replacing any entry with the same name. */
    public Crd withVersion(JsonNode entry) {
        String name = entry.path("name").asText();
        ArrayNode versions = Json.array();
        entries().forEach(version -> versions.add(version.path("name").asText().equals(name) ? entry : version));
        return with("spec", spec -> spec.set("versions", has(name) ? versions : versions.add(entry)));
    }

    /** @param conversion a missing node for none */
    public Crd withConversion(JsonNode conversion) {
        return with("spec", spec -> {
            spec.remove("conversion");
            if (conversion.isObject()) {
                spec.set("conversion", conversion);
            }
        });
    }

    public Crd withStoredVersions(Collection<String> versions) {
        return with("status", status -> status.set("storedVersions", Json.tree(versions)));
    }

    /** @param value null or empty to remove it */
    public Crd withAnnotation(String key, @Nullable String value) {
        return with("metadata", metadata -> {
            ObjectNode annotations = Json.shallowCopy(metadata.path("annotations"));
            metadata.set(
                    "annotations",
                    value == null || value.isEmpty() ? annotations.without(key) : annotations.put(key, value));
        });
    }

    private Crd withEachVersion(Consumer<ObjectNode> change) {
        List<ObjectNode> versions = entries().map(Json::shallowCopy).toList();
        versions.forEach(change);
        return with("spec", spec -> spec.putArray("versions").addAll(versions));
    }

    private Crd with(String field, Consumer<ObjectNode> change) {
        ObjectNode part = Json.shallowCopy(json.path(field));
        change.accept(part);
        return new Crd(Json.shallowCopy(json).set(field, part));
    }

    private List<String> versionsWhere(Predicate<JsonNode> test) {
        return entries()
                .filter(test)
                .map(version -> version.path("name").asText())
                .toList();
    }

    private Stream<JsonNode> entries() {
        return Json.items(json.at("/spec/versions"));
    }
}
