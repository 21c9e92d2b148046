package dev.jolm.registry.oci;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.registry.RegistryException;
import java.net.URI;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A registry or its token service returned an error. */
final class RegistryStatusException extends RegistryException {
    private static final long serialVersionUID = 1L;

    private static final Pattern PAGE_SUMMARY = Pattern.compile("(?i)<(?:Message|title)>([^<]*)<");

    /** Text that varies between responses: times, addresses with ports, and request ids. Digests are kept. */
    private static final Pattern VOLATILE_TEXT = Pattern.compile(String.join(
            "|",
            "\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d\\d[\\d:.]*(?:Z|[+-][\\d:]{4,5})?",
            "\\b\\d\\d:\\d\\d:\\d\\d\\b",
            "\\b\\d{1,3}(?:\\.\\d{1,3}){3}:\\d+\\b",
            "\\b\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\b",
            "(?<!sha256:|sha512:)\\b\\p{XDigit}{16,}\\b",
            "(?i:(?<=request|correlation|trace)[ _-]?id\\W{1,3}[\\w+/=.:-]+)",
            "(?<=\\b(?:in|after) )\\d[\\d.hm]* ?(?:ms|s|sec|seconds?|minutes?)\\b"));

    private final int status;
    private final boolean loggedIn;

    /** @param who as in {@code the registry} */
    RegistryStatusException(String who, RegistryResponse response, RegistryLogin login) {
        this(who, response, !login.isAnonymous(), remedy(response.status(), login));
    }

    private RegistryStatusException(String who, RegistryResponse response, boolean loggedIn, String remedy) {
        super(who + " returned " + response.status() + errorText(response) + "; " + remedy);
        this.status = response.status();
        this.loggedIn = loggedIn;
    }

    /** @param who as in {@code which}, after the name of the host */
    static RegistryStatusException afterRedirect(URI target, String who, RegistryResponse response) {
        return new RegistryStatusException(
                "the registry redirects to " + target.getHost() + ", " + who,
                response,
                false,
                response.status() == 401 || response.status() == 403
                        ? "credentials never follow a redirect, so use the image's name at that host, or make it a mirror"
                        : remedy(response.status(), RegistryLogin.ANONYMOUS));
    }

    /** Whether other credentials might succeed. Some registries return 404 for a private image. */
    boolean isAccessError() {
        return status == 401 || status == 403 || status == 404;
    }

    /**
     * Whether the credentials were accepted and the image does not exist, which is more useful to report than another
     * login's rejection.
     */
    boolean isNotFound() {
        return status == 404 && loggedIn;
    }

    boolean isRateLimit() {
        return status == 429;
    }

    PullFailureKind failure() {
        return switch (status) {
            case 401, 403, 407 -> PullFailureKind.REFUSED;
            case 404 -> PullFailureKind.MISSING;
            default -> PullFailureKind.OTHER;
        };
    }

    private static String errorText(RegistryResponse response) {
        JsonNode json = response.json();
        String text = new String(response.body(), UTF_8).strip();
        if (json.path("errors").isArray()) {
            text = Json.items(json.path("errors"))
                    .map(error -> Json.text(error.path("code")) + ": " + Json.text(error.path("message")))
                    .distinct()
                    .collect(joining(", "));
        } else if (json.isObject()) {
            text = Stream.of("error", "error_description", "message", "details")
                    .map(field -> Json.text(json.path(field)))
                    .filter(part -> !part.isEmpty())
                    .collect(joining(": "));
        } else if (text.startsWith("<")) {
            text = PAGE_SUMMARY
                    .matcher(text)
                    .results()
                    .map(found -> found.group(1))
                    .findFirst()
                    .orElse("");
        }
        String steady = VOLATILE_TEXT
                .matcher(UntrustedTextFormatter.oneLine(UntrustedTextFormatter.shorten(text, 2000)))
                .replaceAll("...");
        return steady.isBlank() ? "" : " (" + UntrustedTextFormatter.shorten(steady, 400) + ")";
    }

    private static String remedy(int status, RegistryLogin login) {
        return switch (status) {
            case 401, 403 ->
                login.isAnonymous()
                        ? "check the image's name, and provide credentials for this registry with a pull secret or docker login"
                        : "check the image's name, and that " + login + " are valid and have access";
            case 404 -> "check the image's name and its tag or digest";
            case 407 -> "set the proxy's user and password in its environment variable";
            case 429 -> "the registry is rate limiting requests: wait, log in, or use a mirror";
            default ->
                status >= 500
                        ? "this is a registry error: try again later"
                        : "check that this is an image registry and that it allows this request";
        };
    }
}
