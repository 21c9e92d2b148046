package dev.jolm.console.http;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.net.http.HttpServerExchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** An HTTP request. Its body is read only after it has passed the access checks. */
public final class ConsoleRequest {

    private final HttpServerExchange exchange;
    private final Map<String, String> variables = new HashMap<>();
    private @Nullable FormFields form;

    ConsoleRequest(HttpServerExchange exchange) {
        this.exchange = exchange;
    }

    /** The path segment that matches {@code {name}} in the route. */
    public String variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    /** The object identified by the {@code {namespace}} and {@code {name}} path variables. */
    public ObjectKey key() {
        return new ObjectKey(variable("namespace"), variable("name"));
    }

    public FormFields query() {
        return new FormFields(exchange.query());
    }

    public FormFields form() {
        if (form == null) {
            form = new FormFields(exchange.form());
        }
        return form;
    }

    /** Whether this is an htmx request for part of an open page. */
    public boolean wantsFragment() {
        return header("HX-Request").equals("true");
    }

    boolean isChange() {
        return !method().equals("GET");
    }

    /** HEAD counts as GET. */
    String method() {
        return exchange.method().equals("HEAD") ? "GET" : exchange.method();
    }

    /** Repeated headers are joined, so they match no value that an access check expects. */
    String header(String name) {
        return exchange.header(name);
    }

    List<String> cookies(String name) {
        return exchange.cookies(name);
    }

    String rawPath() {
        return exchange.rawPath();
    }

    void bind(Map<String, String> encodedVariables) {
        encodedVariables.forEach((name, value) -> variables.put(name, URIUtil.decodePath(value)));
    }
}
