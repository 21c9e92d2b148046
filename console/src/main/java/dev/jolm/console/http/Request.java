package dev.jolm.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.jolm.model.Key;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One request. Its body is read only once the guards have let it in. */
public final class Request {
    static final int MAX_BODY_BYTES = 1 << 20;
    private static final int MAX_URL_LENGTH = 8192;

    private final HttpExchange exchange;
    private final Map<String, String> variables = new HashMap<>();
    private @Nullable Fields form;

    Request(HttpExchange exchange) {
        this.exchange = exchange;
    }

    /** The part of the path that stands where the route has {@code {name}}. */
    public String variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    /** The object that the path names by {@code {namespace}} and {@code {name}}. */
    public Key key() {
        return new Key(variable("namespace"), variable("name"));
    }

    public Fields query() {
        return Fields.parse(exchange.getRequestURI().getRawQuery());
    }

    public Fields form() {
        if (form == null) {
            form = Fields.parse(body());
        }
        return form;
    }

    /** Whether htmx asks for a part of a page that is open already. */
    public boolean wantsFragment() {
        return header("HX-Request").equals("true");
    }

    boolean isChange() {
        return !method().equals("GET");
    }

    /** HEAD counts as GET. */
    String method() {
        return isHead() ? "GET" : exchange.getRequestMethod();
    }

    boolean isHead() {
        return exchange.getRequestMethod().equals("HEAD");
    }

    /** A header that was sent twice is joined, and so matches nothing that a guard expects. */
    String header(String name) {
        return String.join("; ", exchange.getRequestHeaders().getOrDefault(name, List.of()));
    }

    String rawPath() {
        return Objects.toString(exchange.getRequestURI().getRawPath(), "");
    }

    /** Those after the {@link SecretPath}, which the guard has checked. */
    List<String> segments() {
        if (exchange.getRequestURI().toString().length() > MAX_URL_LENGTH) {
            throw new Refusal(414, "The address is longer than " + MAX_URL_LENGTH + " characters.");
        }
        return Stream.of(rawPath().substring(SecretPath.PREFIX.length()).split("/", -1))
                .map(segment -> Fields.decode(segment.replace("+", "%2B")))
                .toList();
    }

    void bind(Map<String, String> values) {
        variables.putAll(values);
    }

    private String body() {
        if (!header("Content-Type").startsWith("application/x-www-form-urlencoded")) {
            throw new Refusal(415, "The console takes only forms.");
        }
        try {
            byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
            if (body.length > MAX_BODY_BYTES) {
                throw new Refusal(413, "The form is larger than 1 MiB. Create an object of that size with kubectl.");
            }
            return new String(body, UTF_8);
        } catch (IOException e) {
            throw new Refusal(400, "The form did not arrive whole.");
        }
    }
}
