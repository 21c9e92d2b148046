package dev.jolm.kube.http;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ResponseBodyStreamTest {
    private static final Duration TIMEOUT = Duration.ofMillis(20);

    @Test
    void onlyATotalTimeoutEndsAResponseThatKeepsArriving() throws IOException {
        trickle(new RequestTimeout(TIMEOUT, false));

        assertThatThrownBy(() -> trickle(new RequestTimeout(TIMEOUT, true))).isInstanceOf(SocketTimeoutException.class);
    }

    private static void trickle(RequestTimeout timeout) throws IOException {
        try (var body = ResponseBodyStream.ofRequest(timeout)) {
            long end = System.nanoTime() + 2 * TIMEOUT.toNanos();
            boolean late;
            do {
                late = System.nanoTime() - end > 0;
                body.onContent(ByteBuffer.allocate(1), () -> {});
            } while (body.read() == 0 && !late);
        }
    }
}
