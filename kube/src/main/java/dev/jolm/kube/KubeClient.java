package dev.jolm.kube;

import static dev.jolm.kube.RestClient.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.BuiltInTypes;
import dev.jolm.api.Gvk;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.api.Resource;
import dev.jolm.kube.config.ClientEnvironment;
import dev.jolm.kube.config.KubeconfigLoader;
import dev.jolm.kube.http.RequestTimeout;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A thread-safe client for one API server. Every failure of a request is an {@link ApiException}. */
public final class KubeClient implements AutoCloseable {
    public static final String FIELD_MANAGER = "jolm";

    private static final int LOG_LINES = 500;
    private static final int LOG_BYTES = 512 << 10;

    private final RestClient rest;

    private KubeClient(RestClient rest) {
        this.rest = rest;
    }

    /** Does not send a request. */
    public static KubeClient connect(Path kubeconfig) {
        return connect(kubeconfig, null);
    }

    /** Without a file, searches the same locations as kubectl, then uses in-cluster credentials. */
    public static KubeClient connect(@Nullable Path kubeconfig, @Nullable String context) {
        return connect(kubeconfig, context, ClientEnvironment.system());
    }

    static KubeClient connect(@Nullable Path kubeconfig, @Nullable String context, ClientEnvironment environment) {
        return new KubeClient(new RestClient(new ApiServerConnection(
                KubeconfigLoader.load(kubeconfig, context, environment), environment.variables())));
    }

    /** The same connection, impersonating a ServiceAccount. */
    public KubeClient as(ObjectKey serviceAccount) {
        return new KubeClient(rest.as(ImpersonationHeaders.of(serviceAccount)));
    }

    /** As above, with a user attribute that lets admission distinguish these requests from the ServiceAccount's own. */
    public KubeClient as(ObjectKey serviceAccount, String attribute) {
        return new KubeClient(rest.as(ImpersonationHeaders.of(serviceAccount, attribute)));
    }

    /** The same connection, with writes sent as server-side dry runs. */
    public KubeClient dryRun() {
        return new KubeClient(rest.asDryRun());
    }

    /** The same connection, where the response to a write contains only the object's metadata. */
    public KubeClient metadataResponses() {
        return new KubeClient(rest.withMetadataReplies());
    }

    /** The same connection, passing on the server's warnings. */
    public KubeClient warningsTo(Consumer<String> listener) {
        return new KubeClient(rest.warningsTo(listener));
    }

    /**
     * The same connection, where writes fail with a conflict unless a condition is true. Dry runs and reviews store
     * nothing and are always allowed.
     */
    public KubeClient writingWhile(BooleanSupplier condition) {
        return new KubeClient(rest.writingWhile(condition));
    }

    /**
     * The same connection, where a request or a watch fails once the server has been silent for this long. Later
     * requests then use new connections.
     */
    public KubeClient withTimeout(Duration timeout) {
        return new KubeClient(rest.withTimeout(new RequestTimeout(timeout, false)));
    }

    /** Like {@link #withTimeout}, but a request also fails if its response is still arriving after this long. */
    public KubeClient withTotalTimeout(Duration timeout) {
        return new KubeClient(rest.withTimeout(new RequestTimeout(timeout, true)));
    }

    public Duration timeout() {
        return rest.timeout().duration();
    }

    public String server() {
        return rest.connection().server();
    }

    /** The namespace of the kubeconfig's context. */
    public String defaultNamespace() {
        return rest.connection().namespace();
    }

    /** The version that the server reports, such as {@code v1.30.2-gke.100}. */
    public String version() {
        return rest.read("/version").path("gitVersion").asText();
    }

    /** The API server's own metrics, in Prometheus' text format. */
    public String metrics() {
        return new String(rest.download("/metrics", "text/plain"), UTF_8);
    }

    /** The kinds served under an {@code apiVersion}; none if it is not served. */
    public List<ApiType> discover(String apiVersion) {
        return Json.items(rest.readIfPresent(ApiPaths.of(apiVersion))
                        .orElseGet(Json::object)
                        .path("resources"))
                .filter(resource -> !resource.path("name").asText().contains("/"))
                .map(resource -> new ApiType(
                        Gvk.of(apiVersion, resource.path("kind").asText()),
                        resource.path("name").asText(),
                        resource.path("namespaced").asBoolean()))
                .toList();
    }

    public Optional<KubeObject> get(ApiType type, ObjectKey key) {
        return rest.readIfPresent(ApiPaths.of(type, key)).map(KubeObject::new);
    }

    public List<KubeObject> list(ApiType type, ListOptions listOptions) {
        List<KubeObject> objects = new ArrayList<>();
        forEach(type, listOptions, objects::add);
        return objects;
    }

    /**
     * Holds one page of the list in memory at a time.
     *
     * @return the list's resource version
     */
    public String forEach(ApiType type, ListOptions listOptions, Consumer<KubeObject> action) {
        return rest.list(type, listOptions, action);
    }

    /**
     * The raw response to a GET.
     *
     * @param key without a name, requests the list for its namespace
     * @param subresource empty for the object itself
     */
    public byte[] download(ApiType type, ObjectKey key, String subresource, Map<String, String> query) {
        String path = (key.name().isEmpty() ? ApiPaths.of(type, key.namespace()) : ApiPaths.of(type, key))
                + (subresource.isEmpty() ? "" : "/" + subresource)
                + query.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + ApiPaths.encode(parameter.getValue()))
                        .collect(joining("&", query.isEmpty() ? "" : "?", ""));
        return rest.download(path, JSON + ", */*");
    }

    /** A bounded tail of a container's log, from its current run or the one before. */
    public String log(ObjectKey pod, String container, boolean previous) {
        String query = "/log?container=" + ApiPaths.encode(container) + "&previous=" + previous + "&tailLines="
                + LOG_LINES + "&limitBytes=" + LOG_BYTES;
        return new String(rest.download(ApiPaths.of(BuiltInTypes.POD, pod) + query, "*/*"), UTF_8);
    }

    public ListWatcher watch(ApiType type, ListOptions listOptions, ListWatcher.Listener listener) {
        return new ListWatcher(rest, type, listOptions, listener);
    }

    /** The open watches of this client and its views. */
    public List<ListWatcher> watches() {
        return List.copyOf(rest.connection().watchers());
    }

    public KubeObject create(ApiType type, ObjectNode object) {
        return rest.write(
                type, "POST", ApiPaths.of(type, new KubeObject(object).namespace()), FIELD_MANAGER, "", JSON, object);
    }

    /** Posts a body to an object's subresource and returns the response. */
    public ObjectNode post(ApiType type, ObjectKey key, String subresource, JsonNode body) {
        return rest.post(ApiPaths.of(type, key) + "/" + subresource, body);
    }

    /** Forced server-side apply. */
    public KubeObject apply(ApiType type, ObjectNode object) {
        return apply(type, object, FIELD_MANAGER);
    }

    public KubeObject apply(ApiType type, ObjectNode object, String fieldManager) {
        try {
            return rest.write(
                    type,
                    "PATCH",
                    ApiPaths.of(type, new KubeObject(object).key()),
                    fieldManager,
                    // Validation would parse the body a second time, only to look for duplicate keys.
                    "&force=true&fieldValidation=Ignore",
                    "application/apply-patch+yaml",
                    object);
        } catch (ApiException e) {
            // The server reports an object that does not match the schema as an internal error.
            throw e.getMessage().startsWith("failed to create typed patch object")
                    ? new ApiException(400, e.getMessage())
                    : e;
        }
    }

    /** A JSON merge patch: {@code null} removes a field, and lists are replaced whole. */
    public KubeObject patch(ApiType type, ObjectKey key, ObjectNode patch) {
        return rest.write(
                type, "PATCH", ApiPaths.of(type, key), FIELD_MANAGER, "", "application/merge-patch+json", patch);
    }

    /**
     * Replaces the whole status. Fails with a conflict if the status no longer equals that of {@code object}, or the
     * object was deleted and recreated. Changes to its metadata and spec are ignored.
     */
    public KubeObject replaceStatus(ApiType type, Resource object, JsonNode status) {
        return StatusPatcher.send(rest, type, object, live -> hasSameStatus(object, live), any -> status);
    }

    /** Reads an object and writes the status that {@code edit} returns, retrying on conflict. */
    public KubeObject editStatus(ApiType type, ObjectKey key, Function<Resource, JsonNode> edit) {
        return StatusPatcher.send(rest, type, new KubeObject(rest.read(ApiPaths.of(type, key))), any -> true, edit);
    }

    /** Whether two versions are of the same object, and its status did not change between them. */
    public static boolean hasSameStatus(Resource one, Resource other) {
        return one.uid().equals(other.uid())
                && one.json().path("status").equals(other.json().path("status"));
    }

    /**
     * Like {@link #replaceStatus} and cheaper for the server, but fails with a conflict if anything in the object has
     * changed.
     */
    public KubeObject updateStatus(ApiType type, Resource object, JsonNode status) {
        ObjectNode update = type.newObject(object.namespace(), object.name());
        // The status endpoint of a CRD stores the metadata that it receives, so labels and annotations must be
        // included.
        update.set("metadata", object.metadata().<ObjectNode>deepCopy().without("managedFields"));
        return rest.write(
                type,
                "PUT",
                ApiPaths.of(type, object.key()) + "/status",
                FIELD_MANAGER,
                "",
                JSON,
                update.set("status", status));
    }

    /** Deletes an object if it exists. */
    public void delete(ApiType type, ObjectKey key) {
        rest.delete(type, key, Json.object());
    }

    /**
     * Deletes the object with this UID if it exists, but not a newer object with the same name.
     *
     * @return the object, if finalizers delay its deletion
     */
    public Optional<KubeObject> delete(ApiType type, Resource object) {
        return rest.delete(type, object.key(), Json.object().put("uid", object.uid()))
                .filter(reply -> !rest.dryRun()
                        && reply.isDeleting()
                        && !reply.finalizers().isEmpty());
    }

    /** The paths of the fields in an object that the server does not know, such as {@code spec.ports[0].typo}. */
    public List<String> unknownFields(ApiType type, ObjectNode object) {
        try {
            rest.asDryRun()
                    .write(
                            type,
                            "POST",
                            ApiPaths.of(type, new KubeObject(object).namespace()),
                            FIELD_MANAGER,
                            "&fieldValidation=Strict",
                            JSON,
                            object);
            return List.of();
        } catch (ApiException e) {
            if (e.isTransient() && !e.isConflict()) {
                throw e;
            }
            return Pattern.compile("unknown field \"([^\"]+)\"")
                    .matcher(e.getMessage())
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        }
    }

    /** Closes the connection, which views such as {@link #as} share. */
    @Override
    public void close() {
        rest.connection().close();
    }
}
