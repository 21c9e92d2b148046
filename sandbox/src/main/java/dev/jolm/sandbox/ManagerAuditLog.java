package dev.jolm.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The requests made with the manager's kubeconfig since a point in time. The API server logs a request before acting on
 * it, so any write whose effect is visible is included.
 */
public final class ManagerAuditLog {
    private static final Set<String> WRITES = Set.of("create", "update", "patch", "delete", "deletecollection");

    /**
     * One request.
     *
     * @param resource the plural, and the subresource if any: {@code subscriptions/status}
     * @param code the HTTP status; 0 until it has been answered
     */
    public record Request(String verb, String resource, String namespace, String name, int code, String uri) {
        /** Whether it is a request to change stored state. Dry runs, access reviews and token reviews are not. */
        public boolean isWrite() {
            boolean review =
                    uri.startsWith("/apis/authorization.k8s.io/") || uri.startsWith("/apis/authentication.k8s.io/");
            return WRITES.contains(verb) && !review && !uri.contains("dryRun=All");
        }
    }

    private final Path file;
    private final long start;

    ManagerAuditLog(Path file) {
        this.file = file;
        this.start = file.toFile().length();
    }

    static List<String> apiServerFlags(SandboxDirectory sandboxDirectory) {
        String policy = """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [ResponseStarted]
                rules:
                - {level: Metadata, users: [%s]}
                """.formatted(SandboxCredentials.MANAGER);
        return List.of(
                "--audit-policy-file=" + sandboxDirectory.write("audit.yaml", policy),
                "--audit-log-path=" + sandboxDirectory.log("audit"),
                "--audit-log-maxsize=100000");
    }

    /** In the order of their arrival. */
    public List<Request> requests() {
        Map<String, Request> requests = new LinkedHashMap<>();
        wholeLines().map(Json::parse).forEach(event -> {
            String id = event.path("auditID").asText();
            if (requests.containsKey(id) || event.path("stage").asText().equals("RequestReceived")) {
                requests.put(id, request(event));
            }
        });
        return List.copyOf(requests.values());
    }

    public List<Request> writes() {
        return requests().stream().filter(Request::isWrite).toList();
    }

    /** For tests that share a sandbox. */
    public List<Request> writesIn(String namespace) {
        return writes().stream()
                .filter(write -> write.namespace().equals(namespace))
                .toList();
    }

    private Stream<String> wholeLines() {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            // The first and last lines may be partial. The byte before the start shows whether the first one is.
            String text = new String(
                    Channels.newInputStream(channel.position(Math.max(0, start - 1)))
                            .readAllBytes(),
                    UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1).lines().skip(start == 0 ? 0 : 1);
        } catch (NoSuchFileException nothingYet) {
            return Stream.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Request request(JsonNode event) {
        JsonNode object = event.path("objectRef");
        String subresource = object.path("subresource").asText();
        return new Request(
                event.path("verb").asText(),
                object.path("resource").asText() + (subresource.isEmpty() ? "" : "/" + subresource),
                object.path("namespace").asText(),
                object.path("name").asText(),
                event.at("/responseStatus/code").asInt(),
                event.path("requestURI").asText());
    }
}
