package dev.jolm.console.http;

import static java.util.Objects.requireNonNull;

import dev.jolm.api.ObjectKey;
import dev.jolm.net.http.Exchange;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.util.URIUtil;
import org.jspecify.annotations.Nullable;

/** One request. Its body is read only once the guards have let it in. */
public final class ConsoleRequest {

    private final Exchange exchange;
    private final Map<String, String> variables = new HashMap<>();
    private @Nullable FormFields form;

    ConsoleRequest(Exchange exchange) {
        this.exchange = exchange;
    }

    /** The part of the path that stands where the route has {@code {name}}. */
    public String variable(String name) {
        return requireNonNull(variables.get(name), name);
    }

    /** The object that the path names by {@code {namespace}} and {@code {name}}. */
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

    /** Whether htmx asks for a part of a page that is open already. */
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

    /** A header that was sent twice is joined, and so matches nothing that a guard expects. */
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
