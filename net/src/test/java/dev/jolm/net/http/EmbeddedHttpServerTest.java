package dev.jolm.net.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jolm.net.tls.CertificateKeyPair;
import dev.jolm.net.tls.TlsContextFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPInputStream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedHttpServerTest {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final Duration SHORT = Duration.ofMillis(300);
    private static final CertificateKeyPair IDENTITY = CertificateKeyPair.forLoopback("server");
    private static final EmbeddedHttpServer.RequestHandler OK = exchange -> exchange.replyText(200, "ok");

    @Test
    void bodiesAreBoundedAndFailuresBecomeStatuses() throws Exception {
        try (var server = plain().bind(ANY_PORT)
                .start(exchange -> exchange.replyText(200, exchange.body().substring(1)))) {
            assertThat(post(server, "xecho"))
                    .startsWith("HTTP/1.1 200")
                    .endsWith("echo")
                    .doesNotContain("Jetty");
            assertThat(post(server, " ".repeat(HttpServerExchange.MAX_BODY_BYTES)))
                    .startsWith("HTTP/1.1 200");
            assertThat(post(server, " ".repeat(HttpServerExchange.MAX_BODY_BYTES + 1)))
                    .startsWith("HTTP/1.1 413");
            assertThat(post(server, "")).startsWith("HTTP/1.1 500").doesNotContain("Exception");
        }
    }

    @Test
    void headersAreBoundedInSizeAndNumber() throws Exception {
        try (var server = plain().bind(ANY_PORT).start(OK)) {
            assertThat(send(server, "GET /", "X-Remote-Group: a-group-of-the-user\r\n".repeat(1500), ""))
                    .startsWith("HTTP/1.1 200");
            assertThat(send(server, "GET /", "a: b\r\n".repeat(2001), "")).startsWith("HTTP/1.1 431");
            assertThat(send(server, "GET /", "a: " + "b".repeat(64 << 10) + "\r\n", ""))
                    .startsWith("HTTP/1.1 431");
        }
    }

    @Test
    void headerBytesArriveAsLatin1AndQueriesAsUtf8() throws Exception {
        EmbeddedHttpServer.RequestHandler echo = exchange -> exchange.replyText(
                200, new String(exchange.header("X-User").getBytes(ISO_8859_1), UTF_8) + exchange.parameter("q"));
        try (var server = plain().bind(ANY_PORT).start(echo)) {
            assertThat(send(server, "GET /?Q=no&q=+%C3%A9&q=second", "X-User: zoë 张à\r\n", ""))
                    .endsWith("zoë 张à é");
            assertThat(send(server, "GET /?q=%zz", "", "")).startsWith("HTTP/1.1 400");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"identity", "gzip"})
    void aStreamThatBreaksOffIsNotTakenForAWholeOne(String encoding) throws Exception {
        EmbeddedHttpServer.RequestHandler breaking = exchange -> {
            exchange.responseHeaders().put("Content-Type", HttpServerExchange.JSON);
            exchange.stream(out -> {
                out.write('[');
                out.flush();
                throw new HttpStatusException(503, "the disk has failed");
            });
        };
        try (var server = plain().gzip().bind(ANY_PORT).start(breaking)) {
            assertThatThrownBy(() -> get(server, "http", TlsContextFactory.trusting(IDENTITY.chain()), encoding))
                    .isInstanceOf(IOException.class);
        }
    }

    @Test
    void streamedJsonIsCompressedForClientsThatAcceptIt() throws Exception {
        String json = "[" + "1,".repeat(100_000) + "1]";
        EmbeddedHttpServer.RequestHandler list = exchange -> {
            exchange.responseHeaders().put("Content-Type", HttpServerExchange.JSON);
            exchange.stream(out -> out.write(json.getBytes(UTF_8)));
        };
        SSLContext client = TlsContextFactory.trusting(IDENTITY.chain());
        try (var server = secure().gzip().bind(ANY_PORT).start(list)) {
            byte[] compressed = get(server, "https", client, "gzip").body();

            assertThat(new GZIPInputStream(new ByteArrayInputStream(compressed)))
                    .hasContent(json);
            assertThat(get(server, "https", client, "identity").body())
                    .asString(UTF_8)
                    .isEqualTo(json);
        }
    }

    @Test
    void aNewCertificateIsServedWithoutARestart() throws Exception {
        CertificateKeyPair next = CertificateKeyPair.forLoopback("next");
        try (var server = secure().bind(ANY_PORT).start(OK)) {
            assertThat(get(server, "https", TlsContextFactory.trusting(IDENTITY.chain()), "identity")
                            .statusCode())
                    .isEqualTo(200);

            server.reloadTls(TlsContextFactory.create(next, TlsContextFactory.TRUST_ALL));

            assertThat(get(server, "https", TlsContextFactory.trusting(next.chain()), "identity")
                            .sslSession()
                            .orElseThrow()
                            .getPeerCertificates())
                    .containsExactly(next.certificate());
        }
    }

    @Test
    void aClientCertificateIsOptional() throws Exception {
        EmbeddedHttpServer.RequestHandler names = exchange -> exchange.replyText(
                200,
                exchange.clientCertificates().stream()
                        .map(one -> one.getSubjectX500Principal().getName())
                        .collect(joining()));
        SSLContext carol = TlsContextFactory.create(
                CertificateKeyPair.forLoopback("carol"), TlsContextFactory.trustManager(IDENTITY.chain()));
        try (var server = secure().bind(ANY_PORT).start(names)) {
            assertThat(get(server, "https", carol, "identity").body())
                    .asString(UTF_8)
                    .isEqualTo("CN=carol");
            assertThat(get(server, "https", TlsContextFactory.trusting(IDENTITY.chain()), "identity")
                            .body())
                    .isEmpty();
        }
    }

    @Test
    void aHandshakeThatStallsIsClosed() throws Exception {
        try (var server = secure().requestTimeout(SHORT).bind(ANY_PORT).start(OK);
                var socket = connect(server)) {
            int firstByteOfAHandshake = 0x16;
            socket.getOutputStream().write(firstByteOfAHandshake);

            assertThat(socket.getInputStream().read()).isEqualTo(-1);
        }
    }

    @Test
    void aClientThatTricklesItsHeadersIsClosed() throws Exception {
        try (var server = plain().requestTimeout(SHORT).bind(ANY_PORT).start(OK);
                var socket = connect(server)) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\nGET / HTTP/1.1\r\nSlow: ".getBytes(UTF_8));

            await().atMost(Duration.ofSeconds(20))
                    .untilAsserted(() -> assertThatThrownBy(
                                    () -> socket.getOutputStream().write('a'))
                            .isInstanceOf(IOException.class));
        }
    }

    @Test
    void aClientThatDoesNotReadFreesItsThreadAtTheDeadline() throws Exception {
        var ended = new CountDownLatch(1);
        EmbeddedHttpServer.RequestHandler endless = exchange -> {
            try {
                exchange.extendDeadline(SHORT);
                exchange.stream(out -> {
                    while (true) {
                        out.write(new byte[1 << 16]);
                    }
                });
            } finally {
                ended.countDown();
            }
        };
        try (var server = plain().bind(ANY_PORT).start(endless);
                var socket = connect(server)) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(UTF_8));

            assertThat(ended.await(20, TimeUnit.SECONDS)).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aWaitingHandlerIsInterruptedByItsDeadlineOrByClosing(boolean deadline) throws Exception {
        var waiting = new CountDownLatch(1);
        var ended = new CountDownLatch(1);
        EmbeddedHttpServer.RequestHandler stuck = exchange -> {
            try {
                exchange.extendDeadline(deadline ? SHORT : Duration.ofHours(1));
                waiting.countDown();
                new CountDownLatch(1).await();
            } finally {
                ended.countDown();
            }
        };
        try (var server = plain().bind(ANY_PORT).start(stuck);
                var socket = connect(server)) {
            socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: a\r\n\r\n".getBytes(UTF_8));
            assertThat(waiting.await(20, TimeUnit.SECONDS)).isTrue();
            if (!deadline) {
                server.close();
            }

            assertThat(ended.await(20, TimeUnit.SECONDS)).isTrue();
        }
    }

    @Test
    void moreSilentClientsThanTheLimitDoNotLockOthersOut() throws Exception {
        List<Socket> silent = new ArrayList<>();
        try (var server = plain().maxThreads(4)
                .requestTimeout(Duration.ofHours(1))
                .bind(ANY_PORT)
                .start(OK)) {
            for (int i = 0; i < 520; i++) {
                silent.add(connect(server));
            }

            await().ignoreExceptions()
                    .atMost(Duration.ofSeconds(20))
                    .until(() -> post(server, "").endsWith("ok"));
        } finally {
            for (Socket socket : silent) {
                socket.close();
            }
        }
    }

    private static EmbeddedHttpServer.Builder plain() {
        return EmbeddedHttpServer.named("test");
    }

    private static EmbeddedHttpServer.Builder secure() {
        return plain().tls(TlsContextFactory.create(IDENTITY, TlsContextFactory.TRUST_ALL));
    }

    private static HttpResponse<byte[]> get(EmbeddedHttpServer server, String scheme, SSLContext tls, String encoding)
            throws IOException, InterruptedException {
        return HttpClient.newBuilder()
                .sslContext(tls)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(scheme + "://127.0.0.1:"
                                        + server.address().getPort()))
                                .header("Accept-Encoding", encoding)
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());
    }

    private static String post(EmbeddedHttpServer server, String body) throws IOException {
        return send(server, "POST /", "Content-Length: " + body.length() + "\r\n", body);
    }

    private static String send(EmbeddedHttpServer server, String line, String headers, String body) throws IOException {
        try (var socket = connect(server)) {
            String request = line + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n" + headers + "\r\n" + body;
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static Socket connect(EmbeddedHttpServer server) throws IOException {
        var socket = new Socket(ANY_PORT.getAddress(), server.address().getPort());
        socket.setSoTimeout(20_000);
        return socket;
    }
}
