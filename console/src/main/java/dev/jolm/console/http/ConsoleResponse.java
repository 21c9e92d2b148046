package dev.jolm.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.net.http.HttpServerExchange;
import java.util.HashMap;
import java.util.Map;

/** An HTTP response. Its headers are added to the default headers, or override them. */
public record ConsoleResponse(int status, Map<String, String> headers, Body body) {
    /** Either complete content, or a stream that lasts until the browser disconnects. */
    public sealed interface Body {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Whole(byte[] content) implements Body {}

    /** Writes server-sent events until writing fails or the thread is interrupted. */
    public non-sealed interface Events extends Body, HttpServerExchange.BodyWriter {}

    public static ConsoleResponse of(String contentType, byte[] content) {
        return new ConsoleResponse(200, Map.of("Content-Type", contentType), new Whole(content));
    }

    public static ConsoleResponse html(String html) {
        return of("text/html; charset=utf-8", html.getBytes(UTF_8));
    }

    public static ConsoleResponse events(Events events) {
        return new ConsoleResponse(200, Map.of("Content-Type", "text/event-stream"), events);
    }

    /** Navigates after a change. htmx would follow a normal redirect itself, without updating the address bar. */
    public static ConsoleResponse goTo(String path) {
        return empty(204).with("HX-Redirect", path);
    }

    public static ConsoleResponse empty(int status) {
        return new ConsoleResponse(status, Map.of(), new Whole(new byte[0]));
    }

    public ConsoleResponse withStatus(int other) {
        return new ConsoleResponse(other, headers, body);
    }

    public ConsoleResponse with(String header, String value) {
        Map<String, String> more = new HashMap<>(headers);
        more.put(header, value);
        return new ConsoleResponse(status, more, body);
    }
}
