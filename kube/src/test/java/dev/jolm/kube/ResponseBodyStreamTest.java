package dev.jolm.kube;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.http.AsyncBody;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class ResponseBodyStreamTest {
    private static final Duration TIMEOUT = Duration.ofMillis(20);

    @Test
    void onlyATotalTimeoutEndsAResponseThatKeepsArriving() throws IOException {
        trickle(new RequestTimeout(TIMEOUT, false));

        assertThatThrownBy(() -> trickle(new RequestTimeout(TIMEOUT, true))).isInstanceOf(SocketTimeoutException.class);
    }

    private static void trickle(RequestTimeout timeout) throws IOException {
        AsyncBody endless = new AsyncBody() {
            @Override
            public void consume() {}

            @Override
            public CompletableFuture<Void> done() {
                return new CompletableFuture<>();
            }

            @Override
            public void cancel() {}
        };
        try (var body = ResponseBodyStream.ofRequest(timeout)) {
            body.open(endless);
            long end = System.nanoTime() + 2 * TIMEOUT.toNanos();
            boolean late;
            do {
                late = System.nanoTime() - end > 0;
                body.consume(List.of(ByteBuffer.allocate(1)), endless);
            } while (body.read() == 0 && !late);
        }
    }
}
