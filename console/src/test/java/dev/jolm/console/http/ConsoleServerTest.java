package dev.jolm.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jolm.api.InputException;
import dev.jolm.console.page.ConsoleLink;
import dev.jolm.console.page.ErrorPages;
import dev.jolm.console.page.PageHeaderInfo;
import dev.jolm.console.page.StaticAssetHandler;
import dev.jolm.console.page.TemplateRenderer;
import dev.jolm.net.http.HttpServerExchange;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Speaks HTTP over a bare socket, since the JDK's client will not send another Host. */
class ConsoleServerTest {
    private final List<String> changes = new CopyOnWriteArrayList<>();
    private final Router router = new Router()
            .get("/", request -> ConsoleResponse.html("home"))
            .get("/things/{name}", request -> ConsoleResponse.html(request.variable("name")))
            .get("/events", request -> ConsoleResponse.events(out -> out.write("data: changed\n\n".getBytes(UTF_8))))
            .post("/change", request -> {
                changes.add(request.form().get("value"));
                return ConsoleResponse.goTo("/");
            });
    private final ErrorPages failures =
            new ErrorPages(new TemplateRenderer(new PageHeaderInfo("https://secret-cluster", "ada", "")));
    private ConsoleServer server;
    private String host;
    private String cookie;
    private String key;
    private String origin;

    private record Reply(String text) {
        int status() {
            return Integer.parseInt(text.substring(9, 12));
        }

        String header(String name) {
            Matcher found = Pattern.compile("(?im)^" + name + ": (.*)").matcher(text);
            return found.find() ? found.group(1) : "";
        }
    }

    @BeforeEach
    void openTheLink() throws IOException {
        StaticAssetHandler.route(router);
        server = ConsoleServer.start(0, router, failures);
        host = "Host: " + server.link().getAuthority();
        origin = "Origin: http://" + server.link().getAuthority();
        Reply welcome = open(server.link());
        cookie = "Cookie: " + welcome.header("Set-Cookie").split(";", -1)[0];
        key = "X-Jolm-Key: " + welcome.header("Location").replace(RandomUrlPrefix.PREFIX + "/#key=", "");
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void theTokenBecomesACookieAndLeavesTheAddress() throws IOException {
        String token = server.link().getQuery().replace("token=", "");

        Reply welcome = open(server.link());

        assertThat(token).hasSize(64);
        assertThat(welcome.status()).isEqualTo(303);
        assertThat(welcome.text).doesNotContain(token);
        assertThat(welcome.header("Set-Cookie"))
                .startsWith("jolm-" + server.link().getPort() + "=")
                .contains("HttpOnly", "SameSite=Strict", "Path=" + RandomUrlPrefix.PREFIX + "/;");
        assertThat(send("GET /", "", host, cookie).text).endsWith("home");
    }

    @Test
    void aLinkFollowedFromAnotherSiteGoesOnByRefresh() throws IOException {
        Reply welcome = send("GET /?" + server.link().getQuery(), "", host, "Sec-Fetch-Site: cross-site");

        assertThat(welcome.status()).isEqualTo(200);
        assertThat(welcome.header("Refresh")).startsWith("0; url=" + RandomUrlPrefix.PREFIX + "/#key=");
    }

    @Test
    void aSingleUseLinkWorksOnce() throws IOException {
        URI link = server.singleUseLink();

        assertThat(List.of(open(link).status(), open(link).status())).containsExactly(303, 401);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET /",
                "HEAD /",
                "GET /?token=",
                "GET /?token=guess",
                "GET /assets/console.css",
                "GET /events",
                "GET /nowhere",
                "POST /change",
                "OPTIONS /"
            })
    void withoutTheCookieEverythingIs401(String line) throws IOException {
        Reply bare = send(line, "", host, origin, key);

        assertThat(bare.status()).isEqualTo(401);
        assertThat(bare.text).doesNotContain("secret-cluster");
        assertThat(send(line, "", host, origin, key, cookie + "0").status()).isEqualTo(401);
    }

    @Test
    void nobodyLearnsThePathWithoutTheToken() throws IOException {
        for (String path : List.of("/", "/installed", "/assets/console.js", "/?token=guess")) {
            Reply reply = exchange(server.link(), "GET " + path, "", host, cookie);

            assertThat(reply.status()).isEqualTo(401);
            assertThat(reply.text).doesNotContain(RandomUrlPrefix.PREFIX);
        }
    }

    @Test
    void anotherConsolesCookieNeitherOpensThisOneNorShutsIt() throws IOException {
        try (ConsoleServer other = ConsoleServer.start(0, router, failures)) {
            String theirs = open(other.link()).header("Set-Cookie").split(";", -1)[0];
            String planted = cookie.replaceFirst("=.*", "") + theirs.substring(theirs.indexOf('='));

            assertThat(send("GET /", "", host, planted).status()).isEqualTo(401);
            assertThat(send("GET /", "", host, planted + "; " + theirs + "; " + cookie.replace("Cookie: ", ""))
                            .status())
                    .isEqualTo(200);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "localhost:PORT, 200",
        "rebound.example:PORT, 403",
        "localhost.example:PORT, 403",
        "127.0.0.1:1, 403",
        "127.0.0.1, 403"
    })
    void onlyItsOwnNamesAreServed(String name, int status) throws IOException {
        String named =
                "Host: " + name.replace("PORT", Integer.toString(server.link().getPort()));

        assertThat(send("GET /", "", named, cookie).status()).isEqualTo(status);
    }

    @Test
    void aChangeNeedsTheKeyAndItsOwnOrigin() throws IOException {
        String stolen = "X-Jolm-Key: " + cookie.substring(cookie.indexOf('=') + 1);
        for (List<String> headers : List.of(
                List.of(origin, "Accept: */*"),
                List.of(origin, stolen),
                List.of(key, "Accept: */*"),
                List.of(key, "Origin: null"),
                List.of(key, "Origin: http://127.0.0.1:1"))) {
            assertThat(send("POST /change", "value=a", host, cookie, headers.get(0), headers.get(1))
                            .status())
                    .as("%s", headers)
                    .isEqualTo(403);
        }
        assertThat(send("GET /change?value=a", "", host, cookie).status()).isEqualTo(405);
        assertThat(changes).isEmpty();

        assertThat(send("POST /change", "value=a+%26+b", host, cookie, origin, key)
                        .status())
                .isEqualTo(204);
        assertThat(changes).containsExactly("a & b");
    }

    @ParameterizedTest
    @CsvSource({"same-site, document, 200", "same-site, image, 403", "same-site, iframe, 403", "same-origin, image, 200"
    })
    void aPageOnAnotherPortMayOnlyLinkHere(String site, String destination, int status) throws IOException {
        assertThat(send("GET /", "", host, cookie, "Sec-Fetch-Site: " + site, "Sec-Fetch-Dest: " + destination)
                        .status())
                .isEqualTo(status);
    }

    @Test
    void inputPastItsLimitOrMalformedIsRefused() throws IOException {
        assertThat(send(
                                "POST /change",
                                "value=" + "a".repeat(HttpServerExchange.MAX_BODY_BYTES),
                                host,
                                cookie,
                                origin,
                                key)
                        .status())
                .isEqualTo(413);
        assertThat(send("POST /change", "value=%zz", host, cookie, origin, key).status())
                .isEqualTo(400);
        assertThat(send("GET /?q=" + "a".repeat(9000), "", host, cookie).status())
                .isEqualTo(414);
        assertThat(changes).isEmpty();
    }

    @Test
    void aRequestThatTheServerCannotParseGetsThePolicyAndLearnsNothing() throws IOException {
        Reply reply = send("GET /", "", host, cookie, "no colon");

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.header("Content-Security-Policy")).contains("default-src 'none'");
        assertThat(reply.text).doesNotContain("secret-cluster", RandomUrlPrefix.PREFIX, "Jetty");
    }

    @Test
    void oddCookiesOfOtherServersOnThisHostAreIgnored() throws IOException {
        String others = "prefs={\"a\": [1, 2]}; bare; a b=c\\d";

        assertThat(send("GET /", "", host, cookie + "; " + others).status()).isEqualTo(200);
        assertThat(send("GET /", "", host, cookie.replace(": ", ": " + others + "; "))
                        .status())
                .isEqualTo(200);
    }

    @Test
    void anyNameSurvivesItsLink() throws IOException {
        String name = "a/b+c d?e#f%;g\\é";

        assertThat(send("GET " + ConsoleLink.to("things", name).href(), "", host, cookie).text)
                .endsWith(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/", "/nowhere", "/events", "/assets/htmx.min.js"})
    void everyAnswerHasAStrictPolicy(String path) throws IOException {
        for (Reply reply : List.of(send("GET " + path, "", host, cookie), send("GET " + path, "", host))) {
            assertThat(reply.header("Content-Security-Policy"))
                    .contains("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'")
                    .doesNotContain("unsafe");
            assertThat(reply.header("X-Content-Type-Options")).isEqualTo("nosniff");
        }
    }

    @Test
    void aPortInUseIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> ConsoleServer.start(server.link().getPort(), router, failures))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("--port");
    }

    private static Reply open(URI link) throws IOException {
        return exchange(link, "GET /?" + link.getQuery(), "", "Host: " + link.getAuthority());
    }

    private Reply send(String line, String form, String... headers) throws IOException {
        return exchange(
                server.link(),
                line.contains(RandomUrlPrefix.PREFIX) ? line : line.replace(" /", " " + RandomUrlPrefix.PREFIX + "/"),
                form,
                headers);
    }

    private static Reply exchange(URI to, String line, String form, String... headers) throws IOException {
        try (var socket = new Socket(InetAddress.getByName(to.getHost()), to.getPort())) {
            String head = String.join(
                    "\r\n",
                    line + " HTTP/1.1",
                    String.join("\r\n", headers),
                    "Connection: close",
                    "Content-Type: application/x-www-form-urlencoded",
                    "Content-Length: " + form.length());
            socket.getOutputStream().write((head + "\r\n\r\n" + form).getBytes(UTF_8));
            return new Reply(new String(socket.getInputStream().readAllBytes(), UTF_8));
        }
    }
}
