package dev.jolm.manager.packages;

import dev.jolm.net.http.HttpStatusException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The response format that a client accepts.
 *
 * @param kind {@code Table}, {@code PartialObjectMetadata} or its list; empty for full objects
 */
record AcceptedResponseFormat(String kind, String apiVersion) {
    private static final Set<String> JSON_TYPES = Set.of("application/json", "application/*", "*/*", "");
    private static final Set<String> KINDS = Set.of("Table", "PartialObjectMetadata", "PartialObjectMetadataList");

    /** The first supported format in an {@code Accept} header. */
    static AcceptedResponseFormat accepted(String header) {
        return jsonFormats(header)
                .filter(form -> form.kind.isEmpty()
                        || (KINDS.contains(form.kind)
                                && Set.of("meta.k8s.io/v1", "meta.k8s.io/v1beta1")
                                        .contains(form.apiVersion)))
                .findFirst()
                .orElseThrow(() -> new HttpStatusException(
                        406, "only application/json is served, also as Table or PartialObjectMetadata"));
    }

    /** The JSON media types in an {@code Accept} header, in order. */
    static Stream<AcceptedResponseFormat> jsonFormats(String header) {
        return Arrays.stream(header.split(",", -1))
                .map(offer ->
                        Arrays.stream(offer.split(";", -1)).map(String::strip).toList())
                .filter(parts -> JSON_TYPES.contains(parts.get(0)))
                .map(parts -> new AcceptedResponseFormat(
                        parameter(parts, "as="), parameter(parts, "g=") + "/" + parameter(parts, "v=")));
    }

    boolean isTable() {
        return kind.equals("Table");
    }

    boolean isFullObject() {
        return kind.isEmpty();
    }

    private static String parameter(List<String> parts, String prefix) {
        return parts.stream()
                .filter(part -> part.startsWith(prefix))
                .map(part -> part.substring(prefix.length()))
                .findFirst()
                .orElse("");
    }
}
