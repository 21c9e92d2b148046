package dev.jolm.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.model.ApiType;
import dev.jolm.model.Gvk;
import dev.jolm.model.Json;
import dev.jolm.model.Key;
import dev.jolm.model.KubeObject;
import dev.jolm.model.Resource;
import dev.jolm.model.Types;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A thread-safe client for one API server. Every failure of a request is an {@link ApiException}. */
public final class Kube implements AutoCloseable {
    public static final String FIELD_MANAGER = "jolm";

    private static final String JSON = "application/json";
    private static final Duration STREAM_GRACE = Duration.ofSeconds(15);
    private static final int STATUS_ATTEMPTS = 5;
    private static final int LOG_LINES = 500;
    private static final int LOG_BYTES = 512 << 10;
    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"(.*)\"");
    private static final Pattern REVIEW = Pattern.compile("/apis/(authentication|authorization)\\.k8s\\.io/");

    private final Connection connection;
    private final Map<String, String> impersonated;
    private final boolean dryRun;
    private final boolean brief;
    private final Consumer<String> warnings;
    private final BooleanSupplier mayWrite;

    private Kube(
            Connection connection,
            Map<String, String> impersonated,
            boolean dryRun,
            boolean brief,
            Consumer<String> warnings,
            BooleanSupplier mayWrite) {
        this.connection = connection;
        this.impersonated = impersonated;
        this.dryRun = dryRun;
        this.brief = brief;
        this.warnings = warnings;
        this.mayWrite = mayWrite;
    }

    /** Makes no request yet. */
    public static Kube connect(Path kubeconfig) {
        return connect(kubeconfig, null);
    }

    /** With no file, looks where kubectl does, and then for the credentials of a pod. */
    public static Kube connect(@Nullable Path kubeconfig, @Nullable String context) {
        return new Kube(
                new Connection(Kubeconfigs.load(kubeconfig, context)),
                Map.of(),
                false,
                false,
                warning -> {},
                () -> true);
    }

    /** The same connection, with only the rights of a service account. */
    public Kube as(Key serviceAccount) {
        return new Kube(connection, Impersonation.headers(serviceAccount), dryRun, brief, warnings, mayWrite);
    }

    /** As above, with a user attribute by which admission can tell these requests from the service account's own. */
    public Kube as(Key serviceAccount, String attribute) {
        return new Kube(
                connection, Impersonation.headers(serviceAccount, attribute), dryRun, brief, warnings, mayWrite);
    }

    /** The same connection, with writes that the server checks in full and then discards. */
    public Kube dryRun() {
        return new Kube(connection, impersonated, true, brief, warnings, mayWrite);
    }

    /** The same connection, where the reply to a write holds only the object's metadata. */
    public Kube brief() {
        return new Kube(connection, impersonated, dryRun, true, warnings, mayWrite);
    }

    /** The same connection, passing on the server's warnings. */
    public Kube warningsTo(Consumer<String> listener) {
        return new Kube(connection, impersonated, dryRun, brief, listener, mayWrite);
    }

    /** The same connection, where a write is a conflict unless a condition holds. Dry runs and reviews store nothing, and pass. */
    public Kube writingWhile(BooleanSupplier condition) {
        return new Kube(connection, impersonated, dryRun, brief, warnings, condition);
    }

    public String server() {
        return connection.server();
    }

    /** The namespace of the kubeconfig's context. */
    public String defaultNamespace() {
        return connection.namespace();
    }

    /** The server's version as it spells it, such as {@code v1.30.2-gke.100}. */
    public String version() {
        return read("/version", JSON).path("gitVersion").asText();
    }

    /** The kinds served under an {@code apiVersion}; none if it is not served. */
    public List<ApiType> discover(String apiVersion) {
        return Json.items(readIfPresent(Paths.of(apiVersion))
                        .orElseGet(Json::object)
                        .path("resources"))
                .filter(resource -> !resource.path("name").asText().contains("/"))
                .map(resource -> new ApiType(
                        Gvk.of(apiVersion, resource.path("kind").asText()),
                        resource.path("name").asText(),
                        resource.path("namespaced").asBoolean()))
                .toList();
    }

    public Optional<KubeObject> get(ApiType type, Key key) {
        return readIfPresent(Paths.of(type, key)).map(KubeObject::new);
    }

    public List<KubeObject> list(ApiType type, Selection selection) {
        List<KubeObject> objects = new ArrayList<>();
        forEach(type, selection, objects::add);
        return objects;
    }

    /**
     * Holds one page of the list in memory at a time.
     *
     * @return the list's resource version
     */
    public String forEach(ApiType type, Selection selection, Consumer<KubeObject> action) {
        String query = Paths.of(type, selection) + "limit=" + selection.pageSize(type);
        JsonNode metadata;
        String next = "";
        do {
            ObjectNode page = read(
                    query + (next.isEmpty() ? "" : "&continue=" + Paths.encode(next)),
                    selection.metadataOnly() ? Connection.METADATA_LIST : JSON);
            page.path("items").forEach(item -> action.accept(typed(type, (ObjectNode) item)));
            metadata = page.path("metadata");
            next = metadata.path("continue").asText();
        } while (!next.isEmpty());
        return metadata.path("resourceVersion").asText();
    }

    /**
     * The reply to a GET, as it came.
     *
     * @param key without a name, the list of its namespace
     * @param subresource empty for the object itself
     */
    public byte[] download(ApiType type, Key key, String subresource, Map<String, String> query) {
        String path = (key.name().isEmpty() ? Paths.of(type, key.namespace()) : Paths.of(type, key))
                + (subresource.isEmpty() ? "" : "/" + subresource)
                + query.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + Paths.encode(parameter.getValue()))
                        .collect(joining("&", query.isEmpty() ? "" : "?", ""));
        return exchange(connection.request(path), JSON + ", */*");
    }

    /** A bounded tail of a container's log, from its current run or the one before. */
    public String log(Key pod, String container, boolean previous) {
        String query = "/log?container=" + Paths.encode(container) + "&previous=" + previous + "&tailLines=" + LOG_LINES
                + "&limitBytes=" + LOG_BYTES;
        return new String(exchange(connection.request(Paths.of(Types.POD, pod) + query), "*/*"), UTF_8);
    }

    public Watch watch(ApiType type, Selection selection, Watch.Listener listener) {
        return new Watch(this, type, selection, listener);
    }

    /** The changes after a version, for as long as a term. */
    EventStream events(ApiType type, Selection selection, String version, Duration term) {
        String path = Paths.of(type, selection) + "watch=true&allowWatchBookmarks=true&resourceVersion="
                + Paths.encode(version) + "&timeoutSeconds=" + term.toSeconds();
        var events = new EventStream(term.plus(STREAM_GRACE));
        HttpResponse<AsyncBody> response = connection.stream(
                addressed(connection.request(path), selection.metadataOnly() ? Connection.METADATA : JSON), events);
        events.open(response.body());
        if (!response.isSuccessful()) {
            try (events) {
                throw refusal(response.code(), events.status());
            }
        }
        return events;
    }

    boolean isOpen() {
        return connection.isOpen();
    }

    public KubeObject create(ApiType type, ObjectNode object) {
        return write(type, "POST", Paths.of(type, new KubeObject(object).namespace()), FIELD_MANAGER, "", JSON, object);
    }

    /** Sends a body to an object's subresource, and gives the reply. */
    public ObjectNode post(ApiType type, Key key, String subresource, JsonNode body) {
        return send(
                connection.request(Paths.of(type, key) + "/" + subresource).method("POST", JSON, body.toString()),
                JSON);
    }

    /** Forced server-side apply. */
    public KubeObject apply(ApiType type, ObjectNode object) {
        return apply(type, object, FIELD_MANAGER);
    }

    public KubeObject apply(ApiType type, ObjectNode object, String fieldManager) {
        try {
            return write(
                    type,
                    "PATCH",
                    Paths.of(type, new KubeObject(object).key()),
                    fieldManager,
                    // Validation would parse the body a second time, only to look for duplicate keys.
                    "&force=true&fieldValidation=Ignore",
                    "application/apply-patch+yaml",
                    object);
        } catch (ApiException e) {
            // The server reports an object that does not fit the schema as a fault of its own.
            throw e.getMessage().startsWith("failed to create typed patch object")
                    ? new ApiException(400, e.getMessage())
                    : e;
        }
    }

    /** A JSON merge patch: {@code null} removes a field, and lists are replaced whole. */
    public KubeObject patch(ApiType type, Key key, ObjectNode patch) {
        return write(type, "PATCH", Paths.of(type, key), FIELD_MANAGER, "", "application/merge-patch+json", patch);
    }

    /**
     * Replaces the whole status. It is a conflict if the status is no longer that of {@code object}, or the object was
     * deleted and made anew. Changes to its metadata and spec do not count.
     */
    public KubeObject replaceStatus(ApiType type, Resource object, JsonNode status) {
        return writeStatus(type, object, live -> hasSameStatus(object, live), any -> status);
    }

    /** Reads an object and writes the status that {@code edit} makes of it, and does so again if someone came between. */
    public KubeObject editStatus(ApiType type, Key key, Function<Resource, JsonNode> edit) {
        return writeStatus(type, new KubeObject(read(Paths.of(type, key), JSON)), any -> true, edit);
    }

    /** Whether two versions are of the same object, and its status did not change between them. */
    public static boolean hasSameStatus(Resource one, Resource other) {
        return one.uid().equals(other.uid())
                && one.json().path("status").equals(other.json().path("status"));
    }

    /** As {@link #replaceStatus}, at less cost to the server, but a conflict if anything in the object has changed. */
    public KubeObject updateStatus(ApiType type, Resource object, JsonNode status) {
        ObjectNode update = type.newObject(object.namespace(), object.name());
        // The status endpoint of a CRD stores the metadata that it is sent, so labels and annotations must be there.
        update.set("metadata", object.metadata().<ObjectNode>deepCopy().without("managedFields"));
        return write(
                type,
                "PUT",
                Paths.of(type, object.key()) + "/status",
                FIELD_MANAGER,
                "",
                JSON,
                update.set("status", status));
    }

    /** Deletes an object if it exists. */
    public void delete(ApiType type, Key key) {
        delete(type, key, Json.object());
    }

    /**
     * Deletes this very object if it exists, but not a later one of its name.
     *
     * @return the object, if finalizers keep it for now
     */
    public Optional<KubeObject> delete(ApiType type, Resource object) {
        return delete(type, object.key(), Json.object().put("uid", object.uid()))
                .filter(reply ->
                        !dryRun && reply.isDeleting() && !reply.finalizers().isEmpty());
    }

    /** The paths of the fields in an object that the server does not know, such as {@code spec.ports[0].typo}. */
    public List<String> unknownFields(ApiType type, ObjectNode object) {
        try {
            dryRun().write(
                            type,
                            "POST",
                            Paths.of(type, new KubeObject(object).namespace()),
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
        connection.close();
    }

    /** Lists leave out the type of their items, and metadata-only replies have one of their own. */
    static KubeObject typed(ApiType type, ObjectNode object) {
        return new KubeObject(object.put("apiVersion", type.gvk().apiVersion()).put("kind", type.kind()));
    }

    /** The server makes a patch that sets the resource version conditional on it. */
    private KubeObject writeStatus(
            ApiType type, Resource read, Predicate<Resource> mayRebase, Function<Resource, JsonNode> status) {
        String path = Paths.of(type, read.key());
        Resource base = read;
        for (int attempt = 1; ; attempt++) {
            ArrayNode patch = Json.array();
            patch.addObject()
                    .put("op", "replace")
                    .put("path", "/metadata/resourceVersion")
                    .put("value", base.resourceVersion());
            patch.addObject().put("op", "add").put("path", "/status").set("value", status.apply(base));
            try {
                return write(type, "PATCH", path + "/status", FIELD_MANAGER, "", "application/json-patch+json", patch);
            } catch (ApiException e) {
                if (!e.isConflict() || attempt == STATUS_ATTEMPTS) {
                    throw e;
                }
                var live = new KubeObject(read(path, JSON));
                if (live.resourceVersion().equals(base.resourceVersion()) || !mayRebase.test(live)) {
                    throw e;
                }
                base = live;
            }
        }
    }

    private Optional<KubeObject> delete(ApiType type, Key key, ObjectNode preconditions) {
        ObjectNode options =
                Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        // The server reads the body, but audit logs show only the URL.
        String path = Paths.of(type, key) + (dryRun ? "?dryRun=All" : "");
        requireLeaveToWrite(path);
        try {
            return Optional.of(
                    new KubeObject(send(connection.request(path).method("DELETE", JSON, options.toString()), JSON)));
        } catch (ApiException e) {
            boolean replaced = e.isConflict() && e.getMessage().contains("precondition");
            if (e.isNotFound() || replaced) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Optional<ObjectNode> readIfPresent(String path) {
        try {
            return Optional.of(read(path, JSON));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private ObjectNode read(String path, String accept) {
        return send(connection.request(path), accept);
    }

    private KubeObject write(
            ApiType type,
            String method,
            String path,
            String fieldManager,
            String options,
            String contentType,
            JsonNode body) {
        requireLeaveToWrite(path);
        String query = "?fieldManager=" + Paths.encode(fieldManager) + options + (dryRun ? "&dryRun=All" : "");
        HttpRequest.Builder request = connection.request(path + query).method(method, contentType, body.toString());
        return brief
                ? typed(type, send(request, Connection.METADATA + ", " + JSON))
                : new KubeObject(send(request, JSON));
    }

    private void requireLeaveToWrite(String path) {
        if (!dryRun && !mayWrite.getAsBoolean() && !REVIEW.matcher(path).lookingAt()) {
            throw ApiException.conflict("this replica is not the leader, and writes nothing");
        }
    }

    private ObjectNode send(HttpRequest.Builder request, String accept) {
        ObjectNode body = Replies.object(exchange(request, accept));
        if (body == null) {
            throw new ApiException(502, server() + " answered with no Kubernetes object");
        }
        return body;
    }

    private HttpRequest.Builder addressed(HttpRequest.Builder request, String accept) {
        request.setHeader("Accept", accept);
        impersonated.forEach(request::setHeader);
        return request;
    }

    private byte[] exchange(HttpRequest.Builder request, String accept) {
        HttpResponse<byte[]> response =
                connection.send(addressed(request, accept).build());
        for (String header : response.headers("Warning")) {
            Matcher warning = WARNING.matcher(header);
            if (warning.matches()) {
                warnings.accept(warning.group(1).replace("\\\"", "\""));
            }
        }
        if (response.isSuccessful()) {
            return response.body() == null ? new byte[0] : response.body();
        }
        throw refusal(response.code(), Replies.object(response.body()));
    }

    private ApiException refusal(int code, @Nullable JsonNode body) {
        String fallback = server() + " answered HTTP " + code + " with no Kubernetes object";
        return new ApiException(
                code, body == null ? fallback : body.path("message").asText(fallback));
    }
}
