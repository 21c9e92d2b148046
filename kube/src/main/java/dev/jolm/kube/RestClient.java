package dev.jolm.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jolm.api.ApiType;
import dev.jolm.api.Json;
import dev.jolm.api.KubeObject;
import dev.jolm.api.ObjectKey;
import dev.jolm.kube.http.HttpCall;
import dev.jolm.kube.http.RequestTimeout;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends requests on a connection, with the options of one {@link KubeClient}, and turns each failure into an {@link ApiException}. */
record RestClient(
        ApiServerConnection connection,
        List<Map.Entry<String, String>> impersonated,
        boolean dryRun,
        boolean metadataReplies,
        Consumer<String> warnings,
        BooleanSupplier mayWrite,
        RequestTimeout timeout) {
    static final String JSON = "application/json";

    /** Finds a dead connection within a minute, and outlasts a write in a slow webhook, which the server ends at 34 s. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(55);

    private static final Pattern WARNING = Pattern.compile("299 \\S+ \"(.*)\"");
    private static final Pattern REVIEW = Pattern.compile("/apis/(authentication|authorization)\\.k8s\\.io/");

    RestClient(ApiServerConnection connection) {
        this(
                connection,
                List.of(),
                false,
                false,
                warning -> {},
                () -> true,
                new RequestTimeout(DEFAULT_TIMEOUT, false));
    }

    RestClient as(List<Map.Entry<String, String>> headers) {
        return new RestClient(connection, headers, dryRun, metadataReplies, warnings, mayWrite, timeout);
    }

    RestClient asDryRun() {
        return new RestClient(connection, impersonated, true, metadataReplies, warnings, mayWrite, timeout);
    }

    RestClient withMetadataReplies() {
        return new RestClient(connection, impersonated, dryRun, true, warnings, mayWrite, timeout);
    }

    RestClient warningsTo(Consumer<String> listener) {
        return new RestClient(connection, impersonated, dryRun, metadataReplies, listener, mayWrite, timeout);
    }

    RestClient writingWhile(BooleanSupplier condition) {
        return new RestClient(connection, impersonated, dryRun, metadataReplies, warnings, condition, timeout);
    }

    RestClient withTimeout(RequestTimeout limit) {
        return new RestClient(connection, impersonated, dryRun, metadataReplies, warnings, mayWrite, limit);
    }

    /** Reads page by page, and returns the resource version of the list. */
    String list(ApiType type, ListOptions listOptions, Consumer<KubeObject> action) {
        String query = ApiPaths.of(type, listOptions) + "limit=" + listOptions.pageSize(type);
        JsonNode metadata;
        String next = "";
        do {
            ObjectNode page = send(
                    HttpCall.get(query + (next.isEmpty() ? "" : "&continue=" + ApiPaths.encode(next))),
                    listOptions.metadataOnly() ? ApiServerConnection.METADATA_LIST : JSON);
            page.path("items").forEach(item -> action.accept(typed(type, (ObjectNode) item)));
            metadata = page.path("metadata");
            next = metadata.path("continue").asText();
        } while (!next.isEmpty());
        return metadata.path("resourceVersion").asText();
    }

    /** The current resource version of a kind's storage. */
    String storedVersion(ApiType type, ListOptions listOptions) {
        // With a label selector, the server would search for a match.
        return listVersion(ApiPaths.of(type, listOptions.labelled("")) + "limit=1");
    }

    /** The resource version of the server's watch cache for a kind. */
    String cachedVersion(ApiType type, ListOptions listOptions) {
        // The server ignores a limit here, so select nothing.
        return listVersion(ApiPaths.of(type, listOptions.labelled("none,!none")) + "resourceVersion=0");
    }

    private String listVersion(String path) {
        return send(HttpCall.get(path), ApiServerConnection.METADATA_LIST + ", " + JSON)
                .at("/metadata/resourceVersion")
                .asText();
    }

    /** The changes after a version. The server must end the stream after {@code duration}, and {@code grace} at most. */
    WatchEventStream watch(ApiType type, ListOptions listOptions, String version, Duration duration, Duration grace) {
        String path = ApiPaths.of(type, listOptions) + "watch=true&allowWatchBookmarks=true&resourceVersion="
                + ApiPaths.encode(version) + "&timeoutSeconds=" + duration.toSeconds();
        WatchEventStream events = connection.watch(
                addressed(HttpCall.get(path), listOptions.metadataOnly() ? ApiServerConnection.METADATA : JSON),
                timeout,
                duration.plus(grace));
        if (!isSuccessful(events.code())) {
            try (events) {
                throw toException(events.code(), events.status());
            }
        }
        return events;
    }

    /** Sets the type, because list items omit it and metadata-only responses have their own. */
    static KubeObject typed(ApiType type, ObjectNode object) {
        return new KubeObject(object.put("apiVersion", type.gvk().apiVersion()).put("kind", type.kind()));
    }

    Optional<KubeObject> delete(ApiType type, ObjectKey key, ObjectNode preconditions) {
        ObjectNode options =
                Json.object().put("propagationPolicy", "Background").set("preconditions", preconditions);
        if (dryRun) {
            options.putArray("dryRun").add("All");
        }
        // The server reads the body, but audit logs show only the URL.
        String path = ApiPaths.of(type, key) + (dryRun ? "?dryRun=All" : "");
        try {
            return Optional.of(new KubeObject(
                    send(HttpCall.of("DELETE", path, JSON, options.toString()), JSON, () -> checkWriteFence(path))));
        } catch (ApiException e) {
            boolean replaced = e.isConflict() && e.getMessage().contains("precondition");
            if (e.isNotFound() || replaced) {
                return Optional.empty();
            }
            throw e;
        }
    }

    Optional<ObjectNode> readIfPresent(String path) {
        try {
            return Optional.of(read(path));
        } catch (ApiException e) {
            if (e.isNotFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    ObjectNode read(String path) {
        return send(HttpCall.get(path), JSON);
    }

    byte[] download(String path, String accept) {
        return exchange(HttpCall.get(path), accept, () -> {});
    }

    /** For subresources that store nothing, so the write fence does not apply. */
    ObjectNode post(String path, JsonNode body) {
        return send(HttpCall.of("POST", path, JSON, body.toString()), JSON);
    }

    KubeObject write(
            ApiType type,
            String method,
            String path,
            String fieldManager,
            String options,
            String contentType,
            JsonNode body) {
        Runnable fence = () -> checkWriteFence(path);
        String query = "?fieldManager=" + ApiPaths.encode(fieldManager) + options + (dryRun ? "&dryRun=All" : "");
        HttpCall request = HttpCall.of(method, path + query, contentType, body.toString());
        return metadataReplies
                ? typed(type, send(request, ApiServerConnection.METADATA + ", " + JSON, fence))
                : new KubeObject(send(request, JSON, fence));
    }

    private void checkWriteFence(String path) {
        if (!dryRun && !mayWrite.getAsBoolean() && !REVIEW.matcher(path).lookingAt()) {
            throw ApiException.conflict("this replica is not the leader, or has paused its writes");
        }
    }

    private ObjectNode send(HttpCall request, String accept) {
        return send(request, accept, () -> {});
    }

    private ObjectNode send(HttpCall request, String accept, Runnable beforeAttempt) {
        ObjectNode body = ResponseParser.object(exchange(request, accept, beforeAttempt));
        if (body == null) {
            throw new ApiException(502, connection.server() + " returned a response that is not a Kubernetes object");
        }
        return body;
    }

    private HttpCall addressed(HttpCall request, String accept) {
        return request.with("Accept", accept).with(impersonated);
    }

    private static boolean isSuccessful(int code) {
        return code / 100 == 2;
    }

    private byte[] exchange(HttpCall request, String accept, Runnable beforeAttempt) {
        ApiServerConnection.Response response = connection.send(addressed(request, accept), timeout, beforeAttempt);
        for (String header : response.warnings()) {
            Matcher warning = WARNING.matcher(header);
            if (warning.matches()) {
                warnings.accept(warning.group(1).replace("\\\"", "\""));
            }
        }
        if (isSuccessful(response.code())) {
            return response.body();
        }
        throw toException(response.code(), ResponseParser.object(response.body()));
    }

    private ApiException toException(int code, @Nullable JsonNode body) {
        String fallback = connection.server() + " returned HTTP " + code + " without a Kubernetes object";
        return new ApiException(
                code, body == null ? fallback : body.path("message").asText(fallback));
    }
}
