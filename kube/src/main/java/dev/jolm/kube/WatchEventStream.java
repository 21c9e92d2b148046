package dev.jolm.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.jolm.kube.http.ResponseBodyStream;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The JSON values in a watch response. */
final class WatchEventStream implements AutoCloseable {
    private final ResponseBodyStream body;
    private final Function<IOException, ApiException> onFailure;
    private @Nullable JsonParser parser;

    WatchEventStream(ResponseBodyStream body, Function<IOException, ApiException> onFailure) {
        this.body = body;
        this.onFailure = onFailure;
    }

    /** The HTTP status. */
    int code() {
        return body.code();
    }

    /** Waits for the next value; null after the last. */
    @Nullable
    JsonNode next() {
        try {
            if (parser == null) {
                parser = ResponseParser.parser(body);
            }
            return parser.nextToken() == null ? null : parser.readValueAsTree();
        } catch (IOException e) {
            throw onFailure.apply(e);
        }
    }

    /** The body of an error response; null if it is not JSON. */
    @Nullable
    JsonNode status() {
        try {
            return next();
        } catch (ApiException notJson) {
            return null;
        }
    }

    /** Any thread may call this. */
    @Override
    public void close() {
        body.close();
    }
}
