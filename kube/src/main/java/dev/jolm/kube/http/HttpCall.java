package dev.jolm.kube.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A request, which can be sent more than once. */
public record HttpCall(String method, String pathAndQuery, List<Map.Entry<String, String>> headers, String body) {

    public static HttpCall get(String pathAndQuery) {
        return new HttpCall("GET", pathAndQuery, List.of(), "");
    }

    public static HttpCall of(String method, String pathAndQuery, String contentType, String body) {
        return new HttpCall(method, pathAndQuery, List.of(Map.entry("Content-Type", contentType)), body);
    }

    /** The value of an authorization header. */
    public static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    public HttpCall with(String header, String value) {
        return with(List.of(Map.entry(header, value)));
    }

    public HttpCall with(List<Map.Entry<String, String>> more) {
        return new HttpCall(
                method,
                pathAndQuery,
                Stream.concat(headers.stream(), more.stream()).toList(),
                body);
    }

    /** Headers and bodies may hold secrets. */
    @Override
    public String toString() {
        return method + " " + pathAndQuery;
    }
}
