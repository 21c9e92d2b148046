package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.jolm.api.InputException;
import dev.jolm.api.Json;
import dev.jolm.api.TextFileReader;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.api.WildcardMatcher;
import dev.jolm.registry.RegistryException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

/** A Docker config file, in the current format or the legacy one that contains only logins. */
final class DockerConfig {
    private static final CharMatcher SEPARATORS = CharMatcher.anyOf(".:");

    private record Entry(String pattern, RegistryLogin login) {}

    private final JsonNode json;
    private final List<Entry> entries;

    private DockerConfig(JsonNode json, List<Entry> entries) {
        this.json = json;
        this.entries = entries;
    }

    static DockerConfig parse(byte[] content, String name) {
        JsonNode json = tree(TextFileReader.decode(content), name);
        JsonNode auths = json.has("auths") ? json.get("auths") : json;
        // As in the kubelet, a longer path comes before its prefix and a name before a wildcard.
        List<Entry> entries = auths.propertyStream()
                .filter(auth -> auth.getValue().isObject())
                .map(auth -> new Entry(pattern(auth.getKey()), login(auth.getValue(), auth.getKey(), name)))
                .filter(entry -> !entry.login.isAnonymous())
                .sorted(comparing(Entry::pattern).reversed())
                .toList();
        return new DockerConfig(json, entries);
    }

    /** The logins in the file that apply to an image, the most specific first. */
    List<RegistryLogin> stored(ImageReference image) {
        return entries.stream()
                .filter(entry -> matches(entry.pattern, image))
                .map(Entry::login)
                .toList();
    }

    /** The credential helper for a registry, without its {@code docker-credential-} prefix. */
    Optional<String> helper(ImageReference image) {
        return json.path("credHelpers")
                .propertyStream()
                .filter(helper -> pattern(helper.getKey()).equals(image.registry()))
                .map(helper -> Json.text(helper.getValue()))
                .findFirst()
                .or(() -> Optional.of(Json.text(json.path("credsStore"))))
                .filter(helper -> helper.matches("[\\w.-]+"));
    }

    private static JsonNode tree(String content, String name) {
        // The parser's own message would quote the file, and could leak a password.
        var malformed = new RegistryException(name + " is not a Docker config; it must be JSON of the form"
                + " {\"auths\": {\"REGISTRY\": {\"username\": ..., \"password\": ...}}}");
        try {
            JsonNode json = content.isBlank() ? Json.object() : Json.parse(content);
            if (!json.isObject()) {
                throw malformed;
            }
            return json;
        } catch (InputException e) {
            throw malformed;
        }
    }

    private static RegistryLogin login(JsonNode auth, String registry, String name) {
        String user = Json.text(auth.path("username"));
        String password = Json.text(auth.path("password"));
        String encoded = Json.text(auth.path("auth"));
        if (!encoded.isEmpty()) {
            List<String> account = decode(encoded);
            if (account.size() != 2) {
                throw new RegistryException(name + ": \"auth\" of " + UntrustedTextFormatter.oneLine(registry)
                        + " must be USER:PASSWORD in base64");
            }
            user = account.get(0);
            password = account.get(1);
        }
        return new RegistryLogin(
                name, user, password, Json.text(auth.path("identitytoken")), Json.text(auth.path("registrytoken")));
    }

    private static List<String> decode(String auth) {
        try {
            // "echo USER:PASSWORD | base64" leaves a line break on both sides of the encoding.
            String account = new String(Base64.getDecoder().decode(auth.replaceAll("\\s", "")), UTF_8);
            return Splitter.on(':').limit(2).splitToList(account.replaceFirst("\\R\\z", ""));
        } catch (IllegalArgumentException notBase64) {
            return List.of();
        }
    }

    /** A key without its scheme and the API's path: {@code HOST[:PORT][/PATH]}. */
    private static String pattern(String key) {
        List<String> parts = Splitter.on('/').limit(2).splitToList(key.strip().replaceFirst("^https?://", ""));
        String path = parts.size() == 1 ? "" : ("/" + parts.get(1)).replaceFirst("^/v[12](/|$)", "/");
        return ImageReference.canonicalRegistry(parts.get(0)) + (path.equals("/") ? "" : path);
    }

    /** A {@code *} matches any part of one label of the host. Ports must be equal; the path is a prefix. */
    private static boolean matches(String pattern, ImageReference image) {
        List<String> parts = Splitter.on('/').limit(2).splitToList(pattern);
        return matchesHost(parts.get(0), image.registry())
                && (parts.size() == 1 || image.repository().startsWith(parts.get(1)));
    }

    private static boolean matchesHost(String pattern, String host) {
        // With the same separators on both sides, no wildcard can stand for one.
        return SEPARATORS.retainFrom(pattern).equals(SEPARATORS.retainFrom(host))
                && WildcardMatcher.matches(pattern, host);
    }
}
