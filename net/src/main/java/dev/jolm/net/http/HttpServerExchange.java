package dev.jolm.net.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.api.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.io.EndPoint;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Fields;
import org.eclipse.jetty.util.UrlEncoded;

/**
 * One request and its response. Reads and writes block. Malformed or oversized input causes an {@link
 * HttpStatusException}.
 */
public final class HttpServerExchange {
    public static final String JSON = "application/json";
    public static final int MAX_BODY_BYTES = 1 << 20;

    private static final int BUFFER_BYTES = 16 << 10;

    /**
     * Writes a body incrementally. It must flush data that should be sent immediately, and need not close the stream.
     */
    public interface BodyWriter {
        void writeTo(OutputStream out) throws IOException, InterruptedException;
    }

    private final Request request;
    private final Response response;
    private final LimitedHttpConnection connection;

    HttpServerExchange(Request request, Response response, LimitedHttpConnection connection) {
        this.request = request;
        this.response = response;
        this.connection = connection;
    }

    /** Gives an authenticated caller more time, counted from now. */
    public void extendDeadline(Duration timeout) {
        connection.setDeadline(timeout);
    }

    /** For a response that streams until the client disconnects. A stalled read or write still times out. */
    public void clearDeadline() {
        connection.clearDeadline();
    }

    public String method() {
        return request.getMethod();
    }

    public String path() {
        return Objects.toString(request.getHttpURI().getDecodedPath(), "");
    }

    /** Still percent-encoded. */
    public String rawPath() {
        return Objects.toString(request.getHttpURI().getPath(), "");
    }

    public String rawQuery() {
        return Objects.toString(request.getHttpURI().getQuery(), "");
    }

    /** The first value of each query parameter. */
    public Map<String, String> query() {
        return decode(rawQuery());
    }

    /** Empty if the query does not have it. */
    public String parameter(String name) {
        return query().getOrDefault(name, "");
    }

    public HttpFields headers() {
        return request.getHeaders();
    }

    /** All values of a request header, joined by commas; empty if there is none. */
    public String header(String name) {
        return String.join(",", headers().getValuesList(name));
    }

    public List<String> cookies(String name) {
        return Request.getCookies(request).stream()
                .filter(cookie -> cookie.getName().equals(name))
                .map(HttpCookie::getValue)
                .toList();
    }

    /** The chain that the client presented, its own certificate first. */
    public List<X509Certificate> clientCertificates() {
        EndPoint.SslSessionData tls = connection.getEndPoint().getSslSessionData();
        return tls == null || tls.peerCertificates() == null ? List.of() : List.of(tls.peerCertificates());
    }

    public String body() {
        try {
            byte[] body = Content.Source.asInputStream(request).readNBytes(MAX_BODY_BYTES + 1);
            if (body.length > MAX_BODY_BYTES) {
                throw new HttpStatusException(413, "the request body is larger than the limit of 1 MiB");
            }
            return new String(body, UTF_8);
        } catch (IOException | HttpException.RuntimeException e) {
            throw new HttpStatusException(400, "the request body is incomplete");
        }
    }

    /** The first value of each field of a posted form. */
    public Map<String, String> form() {
        if (!header("Content-Type").startsWith("application/x-www-form-urlencoded")) {
            throw new HttpStatusException(415, "the request body must be a form");
        }
        return decode(body());
    }

    private static Map<String, String> decode(String encoded) {
        var fields = new Fields(/* caseSensitive= */ true);
        try {
            UrlEncoded.decodeUtf8To(encoded, 0, encoded.length(), fields);
        } catch (IllegalArgumentException e) {
            throw new HttpStatusException(400, "the request has a malformed percent-encoding");
        }
        return fields.stream().collect(Collectors.toMap(Fields.Field::getName, Fields.Field::getValue));
    }

    public HttpFields.Mutable responseHeaders() {
        return response.getHeaders();
    }

    public void replyText(int status, String text) throws IOException {
        reply(status, "text/plain; charset=utf-8", text.getBytes(UTF_8));
    }

    public void replyJson(int status, JsonNode body) throws IOException {
        reply(status, JSON, Json.MAPPER.writeValueAsBytes(body));
    }

    public void reply(int status, String contentType, byte[] body) throws IOException {
        responseHeaders().put(HttpHeader.CONTENT_TYPE, contentType);
        reply(status, body);
    }

    public void reply(int status, byte[] body) throws IOException {
        response.setStatus(status);
        Content.Sink.write(response, /* last= */ true, ByteBuffer.wrap(body));
    }

    /** Responds with status 200 and a body of unknown length. If the writer fails midway, the connection is aborted. */
    public void stream(BodyWriter body) throws IOException, InterruptedException {
        var out = new BufferedOutputStream(Content.Sink.asOutputStream(response), BUFFER_BYTES);
        if (!method().equals("HEAD")) {
            body.writeTo(out);
        }
        out.close();
    }
}
